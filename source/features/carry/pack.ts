// The source's side: it makes a parcel of a handoff and its code.
import {lstatSync} from 'node:fs';
import {join} from 'node:path';
import {getAgent} from '../../agents/registry.js';
import {readSidecar} from '../../documents/sidecar.js';
import {findDistrust} from '../../documents/verdict/trust.js';
import {listPrivateModes} from '../../git/file-modes.js';
import {isSameState, largestHashed, readFileState} from '../../git/file-state.js';
import {writePack} from '../../git/pack.js';
import {mostModes, type Past} from '../../model/handoffs/edge.js';
import type {Handoff} from '../../model/handoffs/handoff.js';
import {type Journal, readJournal} from '../../model/journal.js';
import {getSession} from '../../model/sessions/session.js';
import type {Project} from '../../store/project.js';
import {attempt, makeFolder} from '../../system/files.js';
import {keepAnyEdits} from '../handoffs/keep-edits.js';
import {withStagingFolder} from '../handoffs/sources.js';
import {readPresentSettings} from '../sessions/present.js';
import {type FoundWork, findWork, refusePointers, type WorkPlace} from './find-work.js';
import {describeLine, gatherFiles} from './gather.js';
import {type Manifest, type Outline, packName} from './manifest.js';
import {sumFile, writeParcel} from './parcel-file.js';

/** `known` are commits of the work's history that the other machine has, the newest first. */
export type Cargo = {known: string[]; withChanges?: boolean};

/** A handoff that was given a worktree is about the work in that. */
export const findWorkPlace = ({plan, cwd, branch}: Handoff): WorkPlace =>
	plan.cwd ? {cwd: plan.cwd, branch: plan.madeBranch} : {cwd, branch};

export function outlineHandoff(journal: Journal, handoff: Handoff): Outline {
	const {task, title, goal, plan} = handoff;
	const source = getSession(journal, handoff.source);
	return {task, title, goal, name: plan.name, source: source && {id: source.id, name: source.name}};
}

async function readLimits(project: Project, {source: id, origin}: Handoff): Promise<Past['limits']> {
	const known = getSession(readJournal(project), id);
	const carried = origin?.past?.limits;
	if (!known) return carried && {...carried, flags: [...carried.flags]};
	const source = await readPresentSettings(project, known.id);
	const agent = getAgent(source.agent);
	const limits = (await agent.limits?.())?.read(source);
	return limits && {agent: agent.name, ...limits};
}

/** A copy of such a file has other times, which alone would make it look changed. */
async function listUnchangedLargeFiles(top: string, document: string): Promise<string[]> {
	const unchanged: string[] = [];
	for (const file of readSidecar(document).sidecar?.repository?.dirty ?? []) {
		const isLarge = (attempt(() => lstatSync(join(top, file.path)))?.size ?? 0) > largestHashed;
		if (isLarge && isSameState(file, await readFileState(top, file.path))) unchanged.push(file.path);
	}
	return unchanged;
}

/** What git's trees do not say of the uncommitted files. Where too many are private, the whole worktree is made so. */
function describePrivacy({top, dirty}: FoundWork): Pick<Past['work'], 'modes' | 'marked'> {
	const paths = dirty.map(({path}) => path);
	const modes = listPrivateModes(top, paths);
	return {
		modes: modes.length > mostModes ? [{path: '.', mode: 0o700}] : modes,
		marked: dirty.flatMap(({path, mark}) => (mark ? {path, mark} : [])).slice(0, mostModes),
	};
}

export async function packParcel(project: Project, handoff: Handoff, {known, withChanges}: Cargo): Promise<Manifest> {
	const found = await findWork(project, findWorkPlace(handoff), withChanges);
	const {top, head, dirty, bases, subfolder} = found;
	await refusePointers(found, known, withChanges);
	await keepAnyEdits(project, [handoff]);
	const limits = await readLimits(project, handoff);
	const journal = readJournal(project);
	return withStagingFolder(project, async folder => {
		makeFolder(folder);
		const files = await gatherFiles(project, handoff, folder);
		const {pack, changes} = await writePack({top, head, known, dirty: withChanges ? dirty : []}, folder);
		const largeFiles = changes ? await listUnchangedLargeFiles(top, handoff.path) : [];
		const privacy = changes && describePrivacy(found);
		const hasSidecar = files.some(({name}) => name === 'handoff.json');
		return {
			v: 1,
			...writeParcel(project, handoff.id, pack ? [...files, {name: packName, path: pack}] : files, folder),
			outline: outlineHandoff(journal, handoff),
			generation: handoff.generation ?? 1,
			past: {
				root: project.root,
				worktree: top,
				sum: sumFile(handoff.path),
				hasSidecar,
				wasDistrusted: (await findDistrust(project, handoff, hasSidecar)) !== undefined,
				...describeLine(journal, handoff),
				limits,
				work: {head, changes, ...privacy, leftBehind: withChanges ? 0 : dirty.length, largeFiles, bases, subfolder},
			},
		};
	});
}
