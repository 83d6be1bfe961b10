// Makes the files that leave, in a folder of their own, so that the preview and the scan see what is sent.
import {createHash} from 'node:crypto';
import {join} from 'node:path';
import {noteMissing} from '../../documents/beside.js';
import {readDocument} from '../../documents/parse/read.js';
import {listKnownCommits} from '../../git/history.js';
import {keepObjectsApart} from '../../git/pack.js';
import {listRemoteRefs, parseRefs, type Remote} from '../../git/transport.js';
import {findBases, listFetchedTips} from '../../git/unpushed.js';
import {wordsFileName} from '../../model/handoffs/folder.js';
import type {Handoff} from '../../model/handoffs/handoff.js';
import type {Project} from '../../store/project.js';
import {copyWhole, writeWhole} from '../../system/files.js';
import {findWork} from '../carry/find-work.js';
import {documentName, measureParcel, packName} from '../carry/manifest.js';
import {gatherParcel, locateHandoffWork} from '../carry/pack.js';
import {joinFiles, sumFile} from '../carry/parcel.js';
import {readContents, refuseSecrets} from './contents.js';
import {refuseOversized} from './format.js';
import {keepQuotedWords} from './words.js';

/** Commits that a receiver can fetch. Where a branch has moved on since the last fetch, its old tip stands for it. */
async function listPushedTips(top: string, remote: Remote | undefined): Promise<string[]> {
	const fetched = await listFetchedTips(top, remote?.name);
	if (!remote) return fetched.map(({tip}) => tip);
	const branches = parseRefs(await listRemoteRefs(remote, 'refs/heads/'));
	const here = new Set(await listKnownCommits(top, [...branches.values()]));
	const hasMovedOn = (branch: string) =>
		branches.has(`refs/heads/${branch}`) && !here.has(branches.get(`refs/heads/${branch}`) ?? '');
	return [...here, ...fetched.flatMap(({branch, tip}) => (hasMovedOn(branch) ? tip : []))];
}

export const smaller =
	'leave out `--with-conversation`; push large commits with git, and have git ignore what is no part of the work';

type Wishes = {remote?: Remote; withChanges?: boolean; withConversation?: boolean};

/** It refuses what holds a secret, or is too large. `stamp` is the same for the same contents. */
export async function packShare(project: Project, handoff: Handoff, wishes: Wishes, staging: string) {
	const {remote, withChanges, withConversation} = wishes;
	const found = await findWork(project, locateHandoffWork(handoff), withChanges);
	const bases = await findBases(project.root, found.head, await listPushedTips(project.root, remote));
	const gathered = await gatherParcel(project, handoff, found, {known: bases, withChanges}, join(staging, 'gathered'));
	const folder = join(staging, 'files');
	const chosen = gathered.files.filter(({name}) => withConversation || !/^(conversation\.md|earlier\/)/.test(name));
	for (const {name, path} of chosen) {
		if (name === documentName) writeWhole(join(folder, name), readDocument(path));
		else copyWhole(path, join(folder, name));
	}
	if (!withConversation) {
		const document = join(folder, documentName);
		if (chosen.some(({name}) => name === wordsFileName)) keepQuotedWords(document);
		noteMissing(document, 'conversation', 'words');
	}
	const files = chosen.map(({name}) => ({name, path: join(folder, name)}));
	const parcel = join(staging, 'parcel');
	const manifest = {...gathered.about, ...joinFiles(files, parcel)};
	refuseOversized(measureParcel(manifest.files), smaller);
	const unpacked = {manifest, bases, folder, scratch: await keepObjectsApart(project.root, staging)};
	const contents = await readContents(project, unpacked);
	await refuseSecrets(project, unpacked, handoff.path);
	// Git may pack the same objects in other bytes.
	const sums = files.flatMap(({name, path}) => (name === packName ? [] : [name, sumFile(path)]));
	const stamp = createHash('sha256')
		.update(JSON.stringify([sums, found.head, manifest.past.work.changes]))
		.digest('hex');
	return {...unpacked, parcel, contents, stamp};
}

export type Packed = Awaited<ReturnType<typeof packShare>>;
