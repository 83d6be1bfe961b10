import {homedir} from 'node:os';
import type {Tone} from './theme.js';

/** A line of the detail pane. One with no value is left out. */
export type Entry = [label: string, value: string | null | undefined | false, tone?: Tone];

export const shortPath = (path: string) =>
	path.startsWith(`${homedir()}/`) ? `~${path.slice(homedir().length)}` : path;
