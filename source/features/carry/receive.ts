// The receiver's side: it checks a parcel, and stores it as a handoff. Nothing here changes the repository.

import {renameSync} from 'node:fs';
import {dirname, join} from 'node:path';
import {chooseAgent, storedName} from '../../agents/registry.js';
import {noteMissing} from '../../documents/beside.js';
import {copyPath, placeCopy} from '../../documents/generations.js';
import {readSidecar} from '../../documents/sidecar.js';
import {ForklineError} from '../../errors.js';
import {checkPack} from '../../git/pack.js';
import {conversationFileName, newDocumentPath} from '../../model/handoffs/folder.js';
import {documentExists, getHandoff, type Handoff} from '../../model/handoffs/handoff.js';
import {isInnerPath, type Origin, originSchema} from '../../model/handoffs/remote.js';
import type {TransferOptions} from '../../model/handoffs/transfer.js';
import {changeJournal, type Fact, type Journal, readJournal, record} from '../../model/journal.js';
import {hideFlags} from '../../store/hidden-flags.js';
import {type Identity, readMachines} from '../../store/machines.js';
import {oneAtATime, type Project} from '../../store/project.js';
import {readSettings} from '../../store/settings.js';
import {makeFolder, remove, tryStat} from '../../system/files.js';
import {printable} from '../../text/printable.js';
import {withStagingFolder} from '../handoffs/sources.js';
import {badParcel, documentName, type Manifest, type Outline, packName} from './manifest.js';
import {removeParcels, splitParcel} from './parcel.js';

/** `from` is the source's machine, and `peer` the machine that asks, if that is not this one. */
export type Sending = {
	handoff: string;
	from: Identity;
	peer?: Identity;
	wishes: TransferOptions;
	share?: Origin['share'];
};

/** One of this project's own remote machines has no say here: it is this machine that asks things of it. */
export const isUnasked = (project: Project, peer: Identity | undefined) =>
	peer !== undefined && readMachines(project).some(({id}) => id === peer.id);

/** The handoff of that id, which must have come from that machine. An id from elsewhere never takes over another handoff. */
export function findArriving(journal: Journal, {handoff: id, from}: Sending): Handoff | undefined {
	const handoff = getHandoff(journal, id);
	if (handoff?.pruned) throw new ForklineError('pruned', `handoff ${id} was pruned on that machine`, 'fork again');
	if (!handoff || handoff.origin?.machine.id === from.id) return handoff;
	throw new ForklineError('handoff-exists', `that machine has handoff ${id} already`, `open its own copy, ${id}`);
}

function describeComing(project: Project, sending: Sending, origin: Partial<Origin>, usualName?: string): Fact {
	const {handoff, from: machine, peer, wishes, share} = sending;
	const name = usualName === undefined ? undefined : printable(usualName);
	if (isUnasked(project, peer))
		return {type: 'handoff.came', handoff, origin: {...origin, machine, isUnasked: true}, plan: {name}};
	return {
		type: 'handoff.came',
		handoff,
		origin: {...origin, machine, share, isUnasked: undefined, wantedBranch: wishes.worktree},
		plan: {
			name: wishes.name ?? name,
			args: wishes.args && hideFlags(project, wishes.args),
			agent: storedName(chooseAgent(wishes.agent)),
		},
	};
}

/** Call it under the journal's lock. */
function describeCreation(project: Project, journal: Journal, sending: Sending, outline: Outline): Fact[] {
	if (findArriving(journal, sending)) return [];
	const {task, title, goal} = outline;
	const path = newDocumentPath(project, journal, task);
	const given = {task, title, goal, path, cwd: project.root};
	return [{type: 'handoff.created', handoff: sending.handoff, ...given, stored: true, plan: {}}];
}

/** Records a handoff that this machine has asked for, so that it is listed while it is on its way. */
export function expectHandoff(project: Project, sending: Sending, outline: Outline): Promise<void> {
	return changeJournal(project, journal => {
		if (findArriving(journal, sending)) return;
		const coming = describeComing(project, sending, {source: outline.source}, outline.name);
		record(project, ...describeCreation(project, journal, sending, outline), coming);
	});
}

/** The verdict looks at each file that a sidecar names. */
function checkSidecar(document: string, {past}: Manifest): void {
	const {sidecar, fault} = readSidecar(document);
	if (fault) throw badParcel(fault);
	if (past.hasSidecar !== (sidecar !== undefined)) throw badParcel('its manifest is wrong about its sidecar');
	const paths = sidecar?.repository?.dirty.map(({path}) => path) ?? [];
	if (!paths.every(isInnerPath)) throw badParcel('its sidecar names a file outside the worktree');
}

/** Call it under the journal's lock. The copy is whole before the journal names it. */
function storeArrival(project: Project, journal: Journal, sending: Sending, manifest: Manifest, folder: string): void {
	const {handoff} = sending;
	const {outline, generation, past} = manifest;
	const creation = describeCreation(project, journal, sending, outline);
	const copy = dirname(copyPath(project, {id: handoff}, generation));
	remove(dirname(copy));
	makeFolder(dirname(copy));
	renameSync(folder, copy);
	const coming = describeComing(project, sending, {source: outline.source, past}, outline.name);
	record(project, ...creation, coming, {type: 'handoff.written', handoff, generation});
}

/** Checks a parcel's files, which are in `folder`. */
export async function checkFolder({root}: Project, manifest: Manifest, folder: string): Promise<void> {
	checkSidecar(join(folder, documentName), manifest);
	if (tryStat(join(folder, packName))) await checkPack(root, join(folder, packName));
}

/** Moves checked files into the store. */
export async function keepFolder(project: Project, sending: Sending, manifest: Manifest, folder: string) {
	if (!readSettings().keepConversation) {
		[conversationFileName, 'earlier'].map(name => join(folder, name)).forEach(remove);
		noteMissing(join(folder, documentName), 'conversation');
	}
	await changeJournal(project, journal => storeArrival(project, journal, sending, manifest, folder));
}

async function takeIn(project: Project, sending: Sending, manifest: Manifest): Promise<void> {
	await withStagingFolder(project, async folder => {
		splitParcel(project, sending.handoff, manifest, folder);
		await checkFolder(project, manifest, folder);
		await keepFolder(project, sending, manifest, folder);
	});
}

/** Puts the document in the project, if no try has got that far. A handoff that was held may now be asked for. */
function settle(project: Project, journal: Journal, sending: Sending): void {
	const handoff = findArriving(journal, sending);
	if (!handoff?.generation) throw badParcel('no parcel has come');
	if (!documentExists(handoff)) placeCopy(project, copyPath(project, handoff, handoff.generation), handoff);
	if (handoff.origin?.isUnasked && !isUnasked(project, sending.peer))
		record(project, describeComing(project, sending, originSchema.parse(handoff.origin), handoff.plan.name));
}

/** A handoff that is here already stays as it is, whatever is sent for it. */
export function receiveParcel(project: Project, sending: Sending, manifest?: Manifest): Promise<void> {
	return oneAtATime(project, sending.handoff, async () => {
		const isHere = findArriving(readJournal(project), sending)?.origin?.past !== undefined;
		if (manifest && !isHere) await takeIn(project, sending, manifest);
		removeParcels(project, sending.handoff);
		await changeJournal(project, journal => settle(project, journal, sending));
	});
}
