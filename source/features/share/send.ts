import {explain, ForklineError} from '../../errors.js';
import {requireAuthor, writeCommit} from '../../git/loose-commits.js';
import {pushRefs, type Remote} from '../../git/transport.js';
import {hint, step} from '../../hints.js';
import {type Handoff, listPushedShares, type Share} from '../../model/handoffs/handoff.js';
import {readJournal, record} from '../../model/journal.js';
import type {Project} from '../../store/project.js';
import {copyWhole, tryStat} from '../../system/files.js';
import {newId} from '../../system/ids.js';
import {sumFile} from '../carry/parcel.js';
import {cardRef, parcelRef, refuseOversized, writeCard, writeSharedFile} from './format.js';
import {look} from './look.js';
import {type Packed, smaller} from './pack.js';

/** The shares on a remote that a new one replaces: the earlier ones of its handoff, and of its source's earlier handoffs for that task. */
export function listEarlierShares(project: Project, {task, source}: Handoff, remote: Remote | undefined): string[] {
	const handoffs = Object.values(readJournal(project).handoffs).filter(
		each => each.task === task && each.source === source,
	);
	return handoffs.flatMap(listPushedShares).flatMap(share => (share.remote === remote?.name ? share.id : []));
}

export const findSame = ({shares = {}}: Handoff, stamp: string, remote?: string) =>
	Object.values(shares)
		.filter(share => share.remote === remote && share.state !== 'removed')
		.slice(-1)
		.find(share => share.stamp === stamp);

/** The first share has its handoff's id, unless another machine has that handoff too. */
const chooseId = ({id, shares, origin, sent}: Handoff) => (shares || origin || sent ? newId() : id);

async function writeFile({root}: Project, id: string, {bases, manifest, parcel}: Packed): Promise<string> {
	const path = `${parcel}.shared`;
	writeSharedFile(path, {id, sender: await requireAuthor(root), at: Date.now(), bases: [...bases], manifest}, parcel);
	refuseOversized(tryStat(path)?.size ?? 0, smaller);
	return path;
}

/** The share's id is recorded before the push, so that a try which was cut off is found again, and not doubled. */
export async function push(project: Project, handoff: Handoff, remote: Remote, packed: Packed) {
	const {stamp, scratch, manifest} = packed;
	const same = findSame(handoff, stamp, remote.name);
	const id = same?.id ?? chooseId(handoff);
	const note = (state: Share['state']) =>
		record(project, {type: 'handoff.shared', handoff: handoff.id, share: {id, remote: remote.name, stamp, state}});
	async function isThere(): Promise<boolean> {
		const {refs} = await look(project, remote);
		const found = [parcelRef(id), cardRef(id)].filter(ref => refs.has(ref));
		// A server may take one ref and refuse the other, though it was asked for both or none.
		if (found.length === 1)
			await pushRefs(
				remote,
				found.map(ref => ({ref})),
			);
		return found.length === 2;
	}
	if (same && (await isThere())) return {id, isNew: same.state !== 'shared'};
	const file = await writeFile(project, id, packed);
	const replaces = listEarlierShares(project, handoff, remote)
		.filter(each => each !== id)
		.slice(-1000);
	const {task, goal} = manifest.outline;
	const card = writeCard({
		id,
		task,
		goal: goal?.slice(0, 1000),
		replaces,
		size: tryStat(file)?.size ?? 0,
		sum: sumFile(file),
	});
	const refs = [
		{
			ref: parcelRef(id),
			commit: await writeCommit(remote.top, scratch, 'A handoff that was shared with Forkline\n', file),
		},
		{ref: cardRef(id), commit: await writeCommit(remote.top, scratch, card)},
	];
	note('unknown');
	const failure = await pushRefs(remote, refs, scratch).then(() => undefined, explain);
	const isShown = await isThere().catch(() => undefined);
	if (isShown) {
		note('shared');
		return {id, isNew: true};
	}
	if (failure?.code === 'remote-refused') {
		if (!same) note('removed');
		throw new ForklineError(failure.code, `nothing was shared: ${failure.message}`, failure.hint);
	}
	const cause =
		failure?.message ??
		`git pushed it, and ${remote.name} ${isShown === false ? 'does not show it' : 'could not be read back'}`;
	const next =
		!failure && isShown === false
			? 'see that the remote is fetched from where it is pushed to, or use `--file`'
			: hint`run ${step('share', {handoff: handoff.id})} with the same flags, which doubles nothing`;
	throw new ForklineError('unreachable', `it is not known to be shared: ${cause}`, next);
}

export async function save(project: Project, handoff: Handoff, path: string, packed: Packed) {
	const {stamp} = packed;
	const id = findSame(handoff, stamp)?.id ?? chooseId(handoff);
	copyWhole(await writeFile(project, id, packed), path);
	record(project, {type: 'handoff.shared', handoff: handoff.id, share: {id, stamp, state: 'shared'}});
	return {id, isNew: true};
}
