import {ForklineError, usageError} from '../../errors.js';
import {characterCount, hasControl} from '../../text/printable.js';
import {unusedName} from '../../text/slug.js';
import type {Sessions} from './session.js';

const longestName = 100;

/** A name that the user chose, checked and in its normal form. */
export function chosenName(state: Sessions, text: string, owner?: string): string {
	const name = text.trim().normalize();
	if (name === '' || hasControl(name) || characterCount(name) > longestName) {
		throw usageError(`a name is one line of 1 to ${longestName} printable characters`, 'choose another name');
	}
	if (Object.values(state.sessions).some(other => other.name === name && other.id !== owner && !other.hidden)) {
		throw new ForklineError(
			'name-taken',
			`a session is already named "${name}"`,
			'choose another name, or rename or hide that session',
		);
	}
	return name;
}

export const takenNames = (state: Sessions) => new Set(Object.values(state.sessions).map(session => session.name));

export function freeName(state: Sessions, wanted: string, taken = takenNames(state)): string {
	// The fork of `checkout-2` is `checkout-3`, while `issue-4821` keeps its number.
	const stem = wanted.replace(/-\d+$/, '');
	return unusedName(taken.has(wanted) && taken.has(stem) ? stem : wanted, name => taken.has(name));
}

/** The name of the session that `doctor --deep` starts, and of its store. It ends in the pid of that `doctor`. */
export const trialName = /^forkline-trial-(\d+)$/;
