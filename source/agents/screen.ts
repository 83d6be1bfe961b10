import type {Session} from '../model/sessions/session.js';

export type Shown =
	| {kind: 'dialog'; waitingFor: string; outOfQuota?: boolean}
	/** No dialog is open, and a turn is going on, or is not. */
	| {kind: 'working' | 'idle'}
	/** It has come up, and Forkline's hooks will not run in it. */
	| {kind: 'unhooked'};

/** Reads a session's screen where no hook speaks: before the first hook, after a dialog has opened, and between turns. */
export type Screen = {
	/** The text has no colours. Nothing, if it shows nothing that is known. */
	read(text: string, session: Session): Shown | undefined;
	/** The transcript does not mark each turn's start and end, so the screen is read during a turn too. */
	isReadMidTurn?: boolean;
};
