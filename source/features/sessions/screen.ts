import type {ProjectApi} from '../../api/project-api.js';
import {ForklineError} from '../../errors.js';
import {isPaneInSight} from '../../hosts/tmux/detach-keys.js';
import {remember} from '../../screen/followers/choices.js';
import type {IntentNamed} from '../../screen/state/intent.js';
import {type StatePatch, say} from '../../screen/state/state.js';
import type {Terminal} from '../../screen/terminal/terminal.js';
import {attachWithoutStrayKeys} from '../../system/typed-ahead.js';
import {count} from '../../text/template.js';
import {describeStart} from '../../wording/start.js';

export async function startSession(api: ProjectApi, intent: IntentNamed<'new'>): Promise<StatePatch> {
	const start = await api.call('newSession', intent, intent.machine);
	await remember(api, intent.remember);
	return {notice: {text: describeStart('Started', start), follows: {session: start.id}}, select: start.id};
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
		isAtPrompt: () => api.isAtPrompt(id),
		attach: () => api.attach(id),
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

export async function resumeAll(api: ProjectApi): Promise<StatePatch> {
	const {resumed, failures} = await api.call('resumeAll', {});
	const upCount = resumed.filter(({state}) => state === 'up').length;
	const notUp = resumed.filter(({state}) => state !== 'up').map(start => describeStart('Resumed', start));
	const text = [`Resumed ${count(upCount, 'session')}`, ...notUp].join('; ');
	const [failure] = failures;
	return failure ? {notice: {text: `${text}; ${failure.message}`, hint: failure.hint, failed: true}} : say(text);
}

export async function stop(api: ProjectApi, {session, wasEnded}: IntentNamed<'stop'>): Promise<StatePatch> {
	// An ended session is stopped without a question, which must not hit one that was resumed meanwhile.
	const current = wasEnded ? (await api.overview()).sessions.find(({id}) => id === session) : undefined;
	if (current && current.status !== 'ended') return say(`${current.name} is running again, so it was not stopped`);
	const {name} = await api.call('stopSession', {session});
	return say(`Stopped ${name}`);
}

export async function hide(api: ProjectApi, intent: IntentNamed<'hide'>): Promise<StatePatch> {
	const {name} = await api.call('hideSession', intent);
	return intent.hidden ? say(`Hid ${name}`, {...intent, hidden: false}) : say(`Showing ${name}`);
}
