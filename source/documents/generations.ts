import {rmdirSync} from 'node:fs';
import {dirname, join, relative} from 'node:path';
import {conversationPath, makeHandoffFolder, refuseLinks, wordsPath} from '../model/handoffs/folder.js';
import type {Handoff} from '../model/handoffs/handoff.js';
import type {Project} from '../store/project.js';
import {attempt, copyWhole, listFolder, remove, tryStat, writeWhole} from '../system/files.js';
import {sidecarPath} from './sidecar.js';

const copiesFolder = (project: Project, {id}: Pick<Handoff, 'id'>) => join(project.store, 'generations', id);

/** The state folder has a copy of each generation, out of reach of `git clean`. */
export const copyPath = (project: Project, handoff: Pick<Handoff, 'id'>, generation: number) =>
	join(copiesFolder(project, handoff), String(generation), 'HANDOFF.md');

export const keptGenerations = (project: Project, handoff: Pick<Handoff, 'id'>) =>
	listFolder(copiesFolder(project, handoff))
		.map(Number)
		.filter(generation => tryStat(copyPath(project, handoff, generation)))
		.sort((one, other) => one - other);

/** An evidence file is named by a digest of its content. */
const evidenceName = /^[0-9a-f]{16}\.txt$/;

export const listEvidenceFiles = (document: string) =>
	listFolder(join(dirname(document), 'evidence'))
		.filter(name => evidenceName.test(name))
		.map(name => join(dirname(document), 'evidence', name));

/** The conversations of a line's earlier handoffs, which came from another machine. Only the store's copy has them. */
export const listEarlierConversations = (copy: string) =>
	listFolder(join(dirname(copy), 'earlier'))
		.filter(name => name.endsWith('.md'))
		.map(name => join(dirname(copy), 'earlier', name));

/** What lies beside a document, other than its sidecar. */
const listAttachments = (document: string) => [
	...listEvidenceFiles(document),
	...[wordsPath(document), conversationPath(document)].filter(tryStat),
];

/** The files that Forkline writes for a document. The document comes last, since it is the one that counts. */
const listStoredFiles = (document: string) => [...listAttachments(document), sidecarPath(document), document];

/** The path that a file beside one document has beside another. */
const besideOther = (file: string, document: string, other: string) =>
	join(dirname(other), relative(dirname(document), file));

/** `attachments` is a folder whose words, conversation and evidence go beside the document too. */
export function saveCopy(
	document: string,
	files: {text: string; sidecar: object; outputs: Map<string, string>},
	attachments: string,
): void {
	const staged = join(attachments, 'HANDOFF.md');
	remove(dirname(document));
	for (const file of listAttachments(staged)) copyWhole(file, besideOther(file, staged, document));
	for (const [name, output] of files.outputs) writeWhole(join(dirname(document), name), output);
	writeWhole(sidecarPath(document), `${JSON.stringify(files.sidecar, undefined, '\t')}\n`, {durable: true});
	writeWhole(document, files.text, {durable: true});
}

/** Puts a copy's files in the handoff's folder: all, or only those that `shouldPlace` accepts. Returns those that it wrote. */
export function placeCopy(
	project: Project,
	copy: string,
	handoff: Handoff,
	shouldPlace: (path: string) => boolean = () => true,
): string[] {
	const folder = dirname(handoff.path);
	// A document that came from another machine may have no sidecar.
	const files = listStoredFiles(copy).filter(file => file !== sidecarPath(copy) || tryStat(file));
	const places = files.map(from => ({from, to: besideOther(from, copy, handoff.path)}));
	for (const {to} of places) refuseLinks(project, to);
	makeHandoffFolder(project, folder);
	const chosen = places.filter(({to}) => shouldPlace(to));
	for (const {from, to} of chosen) copyWhole(from, to);
	return chosen.map(({to}) => to);
}

/** Removes what an earlier generation left beside the document. */
export function dropOldAttachments(project: Project, copy: string, {path}: Handoff): void {
	refuseLinks(project, join(dirname(path), 'evidence'));
	for (const file of listAttachments(path)) if (!tryStat(besideOther(file, path, copy))) remove(file);
}

export const generationsKept = 5;

/** Keeps the last five generations of a task, and the last of each handoff: that is the one that was delivered. */
export function dropOldCopies(project: Project, lineage: readonly Handoff[], newest: number): void {
	for (const handoff of lineage) {
		for (const generation of keptGenerations(project, handoff)) {
			const isOld = generation <= newest - generationsKept;
			if (isOld && generation !== handoff.generation) remove(dirname(copyPath(project, handoff, generation)));
		}
	}
}

/** Deletes what Forkline wrote for a handoff. Anything that the user put beside it stays, and so does its folder. */
export function removeStoredFiles(project: Project, handoff: Handoff): void {
	const folder = dirname(handoff.path);
	refuseLinks(project, join(folder, 'evidence'));
	listStoredFiles(handoff.path).forEach(remove);
	for (const empty of [join(folder, 'evidence'), folder]) attempt(() => rmdirSync(empty));
	remove(copiesFolder(project, handoff));
}
