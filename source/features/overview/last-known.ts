// What each machine last showed, for when it cannot be asked. These files are disposable.

import {join} from 'node:path';
import {build} from '../../build.js';
import {checkRemote} from '../../remote/schemas.js';
import type {Machine} from '../../store/machines.js';
import type {Project} from '../../store/project.js';
import {attempt, readText, remove, writeWhole} from '../../system/files.js';
import {type Overview, overviewSchema} from './overview.js';

/** `at` is when the overview was last known to be true, by this machine's clock. */
export type LastKnown = {overview: Overview; at: number};

type Stored = LastKnown & {v: number; build: string; path: string};

/** In a folder of its own, so that a write wakes nobody who watches the store. */
const lastKnownPath = ({store}: Project, {id}: Machine) => join(store, 'machines', `${id}.json`);

/** The overview was checked when it came. Only one that another build wrote is checked again, which is slower. */
export function readLastKnown(project: Project, machine: Machine): LastKnown | undefined {
	const stored = attempt((): Stored | null => JSON.parse(readText(lastKnownPath(project, machine)) ?? ''));
	if (stored?.v !== 1 || stored.path !== machine.path || !Number.isFinite(stored.at)) return undefined;
	const {at} = stored;
	if (stored.build === build) return {overview: stored.overview, at};
	const overview = checkRemote(overviewSchema(), stored.overview, {name: machine.name, skew: 0}).data;
	return overview && {overview, at};
}

/** It never fails. Give it an overview as it came from that machine. */
export function saveLastKnown(project: Project, machine: Machine, overview: Overview, at = Date.now()): void {
	const stored: Stored = {v: 1, build, path: machine.path, at, overview};
	attempt(() => writeWhole(lastKnownPath(project, machine), JSON.stringify(stored)));
}

export const forgetLastKnown = (project: Project, machine: Machine) => remove(lastKnownPath(project, machine));
