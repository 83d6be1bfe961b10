import type {ProjectApi} from '../../api/project-api.js';
import {explain} from '../../errors.js';
import type {Choices} from '../../store/choices.js';
import {describeStart} from '../../wording/start.js';
import type {Sending} from '../state/form.js';
import type {StartingIntent} from '../state/intents/starting.js';
import type {Intent, IntentNamed, StatePatch} from '../state/state.js';
import type {Terminal} from '../terminal/terminal.js';
import {openNext} from './documents.js';

/** The work has begun by now, so choices that cannot be stored must not make it look refused. */
async function remember(api: ProjectApi, choices: Choices = {}): Promise<void> {
	if (Object.keys(choices).length > 0) await api.call('rememberChoices', choices).catch(() => undefined);
}

async function startSession(api: ProjectApi, intent: IntentNamed<'new'>): Promise<StatePatch> {
	const start = await api.call('newSession', intent, intent.machine);
	await remember(api, intent.remember);
	return {notice: {text: describeStart('Started', start), follows: {session: start.id}}, select: start.id};
}

async function fork(api: ProjectApi, intent: IntentNamed<'fork'>): Promise<StatePatch> {
	const {route} = intent;
	const {id, next} = await (route ? api.call('forkAcross', {...intent.fork, route}) : api.call('fork', intent.fork));
	await remember(api, intent.remember);
	const {open, edit} = intent.fork;
	// This text shows only for a fork in another project, whose handoffs are not watched.
	const text = `Began to fork ${intent.sourceName}. Go to its project to follow the fork`;
	const forked = {notice: {text, follows: {handoff: id, opens: open || edit === true}}, select: id};
	if (next === 'open') return {...forked, ...openNext(id)};
	if (next === 'edit') return {...forked, editAfter: {handoff: id, open, across: route !== undefined}};
	return forked;
}

/** One refusal does not keep the line from the others. If all refuse, the form comes back with the first cause. */
async function send(api: ProjectApi, {to, text}: IntentNamed<'send'>): Promise<StatePatch> {
	const errors: unknown[] = [];
	// They go out together, so that a slow machine holds up no other's.
	const sendings = await Promise.all(
		to.map(async ({id, name}, index): Promise<Sending> => {
			try {
				return {to: name, message: (await api.call('sendMessage', {session: id, text})).id};
			} catch (error) {
				errors[index] = error;
				return {to: name, refusal: explain(error).message};
			}
		}),
	);
	if (sendings.every(sending => 'refusal' in sending)) throw errors[0];
	return {notice: {text: '', follows: {sendings}}};
}

const types: StartingIntent['type'][] = ['new', 'fork', 'send', 'shell', 'add-project'];

export const isStartingIntent = (intent: Intent): intent is StartingIntent => types.some(type => type === intent.type);

export async function performStarting(
	api: ProjectApi,
	terminal: Terminal,
	intent: StartingIntent,
): Promise<StatePatch> {
	switch (intent.type) {
		case 'new':
			return startSession(api, intent);
		case 'fork':
			return fork(api, intent);
		case 'send':
			return send(api, intent);
		case 'shell':
			// A shell exits with the status of its last command, which says nothing about the shell.
			await terminal.lendToEditor(await api.call('prepareShell', intent));
			return {};
		case 'add-project': {
			const {id} = await api.call('addProject', intent);
			return {intent: {type: 'switch-project', project: id}};
		}
	}
}
