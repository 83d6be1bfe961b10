// Tells the user when a project looks empty only because its history is filed under another path.

import {ForklineError} from '../../errors.js';
import {findSecondStore, findStrandedRoot, movedFrom} from '../../features/doctor/misplaced.js';
import {joinSpellings} from '../../features/doctor/spellings.js';
import {openProject, type Project} from '../../store/project.js';
import {attempt} from '../../system/files.js';
import {unlessDiskRefuses} from '../../tracker/refresh.js';
import {remark} from './output.js';

type Misplaced = {cause: string; hint: string};

const repair = 'run `forkline doctor --repair`';

function describeProject(project: Project): Misplaced | undefined {
	const old = movedFrom(project);
	if (old)
		return {cause: `this project seems to have moved from ${old.root}`, hint: `${repair} to bring its history here`};
	const stranded = findStrandedRoot(project);
	if (stranded)
		return {cause: `this project seems to have moved from ${stranded}`, hint: `${repair} in its main checkout`};
	const second = findSecondStore(project);
	return second && {cause: `a part of this project is filed under ${second.root}`, hint: `${repair} to join the two`};
}

/** A project that cannot be opened is left for the command itself to report. */
export const describeMisplaced = () => attempt(() => describeProject(openProject()));

export async function joinSplitStores(): Promise<void> {
	const project = attempt(openProject);
	if (project) await unlessDiskRefuses(() => joinSpellings(project));
}

export async function warnIfMisplaced(): Promise<void> {
	await joinSplitStores();
	const misplaced = describeMisplaced();
	if (misplaced) remark(`warning: ${misplaced.cause}; ${misplaced.hint}`);
}

/** Adds the likely cause to an error which says that something is not there. */
export function explainMisplaced(error: unknown): unknown {
	if (!(error instanceof ForklineError) || !/^(not-found$|no-)/.test(error.code)) return error;
	const misplaced = describeMisplaced();
	return misplaced ? new ForklineError(error.code, `${error.message}; ${misplaced.cause}`, misplaced.hint) : error;
}
