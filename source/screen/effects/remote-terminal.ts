// An attach, a shell or an editor on another machine. The screen goes on until that machine has answered.

import {ForklineError} from '../../errors.js';
import {showReturn} from '../../features/sessions/screen.js';
import {dropKeysUntilQuiet} from '../../system/typed-ahead.js';
import type {Screen} from '../followers/follower.js';
import type {ProjectApi} from '../project/api.js';
import type {Intent} from '../state/intent.js';
import type {Mode, StatePatch} from '../state/state.js';
import type {Terminal} from '../terminal/terminal.js';
import {perform} from './perform.js';

const givenUp = Symbol('given up');

async function attach(api: ProjectApi, terminal: Terminal, id: string): Promise<StatePatch> {
	const {command, session, advice} = await api.call('attach', {session: id});
	// ssh makes the terminal raw by itself. Until then, ctrl+c can end an ssh that hangs.
	if (command && (await terminal.lendToEditor(command))) return showReturn(session, advice);
	throw new ForklineError(
		'attach-failed',
		'the view closed with an error, or the link was lost',
		'attach again if the session still runs',
	);
}

/** The screen is in the mode `reaching`. Once the user has left that, nothing takes the terminal. */
export async function performInRemoteTerminal(
	api: ProjectApi,
	terminal: Terminal,
	intent: Intent,
	{getState, update}: Pick<Screen, 'getState' | 'update'>,
	waiting: Extract<Mode, {kind: 'reaching'}>,
): Promise<StatePatch> {
	const askedAt = terminal.keyboard.lastKeyAt();
	const isWaiting = () => getState().mode === waiting;
	const stopWaiting = () => isWaiting() && update({mode: waiting.from, notice: undefined});

	const lendToEditor: Terminal['lendToEditor'] = async command => {
		if (!isWaiting()) throw givenUp;
		terminal.keyboard.hold();
		// The first keys of what is being typed have been dropped, so the rest must not get through either.
		if (terminal.keyboard.lastKeyAt() !== askedAt) await dropKeysUntilQuiet(terminal.keyboard.lastKeyAt());
		stopWaiting();
		return terminal.lendToEditor(command);
	};

	const guarded = {...terminal, lendToEditor};
	try {
		return await (intent.type === 'attach' ? attach(api, guarded, intent.session) : perform(api, guarded, intent));
	} catch (error) {
		if (error === givenUp) return {};
		throw error;
	} finally {
		stopWaiting();
	}
}
