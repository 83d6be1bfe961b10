import {ForklineError, toFailure} from '../../errors.js';
import {Hint} from '../../hints.js';
import {isPaneInSight} from '../../hosts/tmux/detach-keys.js';
import {qualify} from '../../model/address.js';
import {remember} from '../../screen/followers/choices.js';
import type {ProjectApi} from '../../screen/project/api.js';
import type {IntentNamed} from '../../screen/state/intent.js';
import {isInTouch} from '../../screen/state/machines.js';
import {type StatePatch, say} from '../../screen/state/state.js';
import type {Terminal} from '../../screen/terminal/terminal.js';
import {attachWithoutStrayKeys} from '../../system/typed-ahead.js';
import {count} from '../../text/template.js';
import type {SessionView} from '../../tracker/views.js';
import {describeStart} from './text.js';
import type {NotResumed, StartView} from './wait-for-start.js';

function showStart(verb: string, {session, start}: {session: SessionView; start: StartView}): StatePatch {
	const {machine, id, name} = session;
	return {notice: {text: describeStart(verb, start, qualify(machine, name)), follows: {session: qualify(machine, id)}}};
}

export async function startSession(api: ProjectApi, intent: IntentNamed<'new'>): Promise<StatePatch> {
	const started = await api.call('new', {...intent, claudeArg: intent.args});
	await remember(api, intent.remember);
	return {...showStart('Started', started), select: qualify(started.session.machine, started.session.id)};
}

export async function resume(api: ProjectApi, session: string): Promise<StatePatch> {
	const resumed = await api.call('resume', {session});
	return 'start' in resumed ? showStart('Resumed', resumed) : {};
}

/** A host's advice is shown once. */
const givenAdvice = new Set<string>();

/** What the screen shows when the user comes back from a session. */
export function showReturn(session: string, advice: string | undefined): StatePatch {
	if (advice === undefined || givenAdvice.has(advice)) return {select: session, notice: undefined};
	givenAdvice.add(advice);
	return {select: session, notice: {text: advice}};
}

export async function attach(api: ProjectApi, terminal: Terminal, id: string): Promise<StatePatch> {
	const steps = {
		askedAt: terminal.keyboard.lastKeyAt(),
		isAtPrompt: () => api.call('isAtPrompt', {session: id}),
		attach: () => api.call('attach', {session: id}),
		captureScreen: ({session}: {session: string}) => api.call('captureScreen', {session}),
	};
	const {command, wayBack, session, advice} = await attachWithoutStrayKeys(steps).catch(async error => {
		// What was typed meanwhile was meant for the session, so it is dropped.
		await terminal.keyboard.releaseKeepingKeysIf(async () => false);
		throw error;
	});
	if (!command) {
		// Keys are for this screen only if the user has already come back to it.
		await terminal.keyboard.releaseKeepingKeysIf(isPaneInSight);
		return say(`Attached. The way back is ${wayBack}`);
	}
	if (await terminal.lendToSession(command)) return showReturn(session, advice);
	throw new ForklineError(
		'attach-failed',
		'the session closed its view with an error',
		'attach again if it still runs',
	);
}

export async function resumeAll(apis: ProjectApi[]): Promise<StatePatch> {
	const resumed: StartView[] = [];
	const failures: Omit<NotResumed, 'session'>[] = [];
	async function resumeOn(api: ProjectApi, machine: string | null): Promise<void> {
		const output = await api.call('resume', {all: true}, {machine});
		if ('start' in output) return;
		resumed.push(...output.starts.map(start => ({...start, name: qualify(machine, start.name)})));
		failures.push(...output.failures);
	}
	for (const api of apis) {
		const cutOff = (await api.listSessions({refresh: true})).filter(session => session.cutOff && isInTouch(session));
		const machines = [...new Set(cutOff.map(({machine}) => machine))];
		await Promise.all(machines.map(machine => resumeOn(api, machine).catch(error => failures.push(toFailure(error)))));
	}
	const upCount = resumed.filter(({state}) => state === 'up').length;
	const notUp = resumed.filter(({state}) => state !== 'up').map(start => describeStart('Resumed', start));
	const text = [`Resumed ${count(upCount, 'session')}`, ...notUp].join('; ');
	const [failure] = failures;
	return failure
		? {notice: {text: `${text}; ${failure.message}`, hint: new Hint(failure.hint), failed: true}}
		: say(text);
}

export async function stop(api: ProjectApi, {session, wasEnded}: IntentNamed<'stop'>): Promise<StatePatch> {
	// An ended session is stopped without a question, which must not hit one that was resumed meanwhile.
	const current = wasEnded ? (await api.overview()).sessions.find(({id}) => id === session) : undefined;
	if (current && current.status !== 'ended') return say(`${current.name} is running again, so it was not stopped`);
	const {machine, name} = (await api.call('stop', {session})).session;
	return say(`Stopped ${qualify(machine, name)}`);
}

export async function hide(api: ProjectApi, intent: IntentNamed<'hide'>): Promise<StatePatch> {
	const {session} = await api.call('hide', {session: intent.session, undo: !intent.hidden});
	const name = qualify(session.machine, session.name);
	return intent.hidden ? say(`Hid ${name}`, {...intent, hidden: false}) : say(`Showing ${name}`);
}
