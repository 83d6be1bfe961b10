import type {ProjectApi} from '../../api/project-api.js';
import {ForklineError} from '../../errors.js';
import {isPaneInSight} from '../../hosts/tmux/detach-keys.js';
import {count} from '../../text/template.js';
import {type IntentNamed, type StatePatch, say} from '../state/state.js';
import type {Terminal} from '../terminal/terminal.js';

export async function attach(api: ProjectApi, terminal: Terminal, id: string): Promise<StatePatch> {
	const {command, wayBack, session} = await api.attach(id).catch(async error => {
		// What was typed meanwhile was meant for the session, so it is dropped.
		await terminal.keyboard.releaseKeepingKeysIf(async () => false);
		throw error;
	});
	if (!command) {
		// Keys are for this screen only if the user has already come back to it.
		await terminal.keyboard.releaseKeepingKeysIf(isPaneInSight);
		return say(`Attached. The way back is ${wayBack}`);
	}
	if (await terminal.lendToSession(command)) return {select: session, notice: undefined};
	throw new ForklineError(
		'attach-failed',
		'the session closed its view with an error',
		'attach again if it still runs',
	);
}

export async function resumeAll(api: ProjectApi): Promise<StatePatch> {
	const {resumed, failures} = await api.call('resumeAll', {});
	const text = `Resumed ${count(resumed.length, 'session')}`;
	const [failure] = failures;
	return failure ? {notice: {text: `${text}; ${failure.message}`, hint: failure.hint, failed: true}} : say(text);
}

export async function hide(api: ProjectApi, intent: IntentNamed<'hide'>): Promise<StatePatch> {
	const {name} = await api.call('hideSession', intent);
	return intent.hidden ? say(`Hid ${name}`, {...intent, hidden: false}) : say(`Showing ${name}`);
}
