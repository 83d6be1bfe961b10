import {qualify} from '../../model/address.js';
import type {SessionView} from '../../tracker/views.js';
import type {StartView} from './wait-for-start.js';

/** `verb` is used only of a session that has come up. `label` is how the session is named. */
export function describeStart(verb: string, {name, state, dialog}: StartView, label = name): string {
	if (state === 'up') return `${verb} ${label}`;
	if (state === 'held') return `${label} is waiting at ${dialog}. Attach to answer it`;
	return `${label} runs, but has given no sign of life yet. Attach to see why`;
}

/** Such as "Stopped cart (a1b2c3d4)". */
export const nameSession = (verb: string, {machine, name, id}: SessionView) =>
	`${verb} ${qualify(machine, name)} (${id})`;

export const startLines = (verb: string, start: StartView, machine: string | null) => [
	describeStart(verb, start, `${qualify(machine, start.name)} (${start.id})`),
	...start.limits.map(limit => `note: ${limit}`),
];
