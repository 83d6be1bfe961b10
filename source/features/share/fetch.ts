// Gets a shared handoff from a remote or a file, and checks it. Nothing of it is stored.

import {join} from 'node:path';
import {errorCode, explain, ForklineError} from '../../errors.js';
import {gitLines} from '../../git/git.js';
import {isShallow, listKnownCommits} from '../../git/history.js';
import {extractFile, readSigner} from '../../git/loose-commits.js';
import {keepObjectsApart, type Scratch} from '../../git/pack.js';
import {fetchRefs, listRemoteRefs, parseRefs, type Remote} from '../../git/transport.js';
import {hint, step} from '../../hints.js';
import {match} from '../../model/find.js';
import {mapOwnShares, type Offer, viewOffers} from '../../model/handoffs/offers.js';
import {readJournal} from '../../model/journal.js';
import type {Context} from '../../operation.js';
import {ownIdentity} from '../../store/machines.js';
import type {Project} from '../../store/project.js';
import {resolveTypedPath} from '../../system/home.js';
import {printable} from '../../text/printable.js';
import {splitFiles, sumFile} from '../carry/parcel.js';
import {readContents, type Unpacked} from './contents.js';
import {cardRef, cleanName, damaged, fromNewer, parcelRef, readHeader, refuseOversized} from './format.js';
import {look} from './look.js';
import type {Taking} from './text.js';

export async function listOthers({takers}: Offer): Promise<Taking['takenBy']> {
	const {id} = await ownIdentity();
	return takers.flatMap(({receipt, name, at}) => (receipt === id ? [] : {name, at}));
}

/** Fetches a share's file to `path`, and gives what its card says. */
async function download(project: Project, remote: Remote, query: string, scratch: Scratch, path: string) {
	const {offers, refs} = await look(project, remote);
	const listing = step('handoffs', {'--remote': remote.name});
	const journal = readJournal(project);
	const own = mapOwnShares(journal);
	const view = match(viewOffers(journal, remote.name, offers), query, {
		noun: 'shared handoff',
		listing,
		getName: ({task}) => task,
		isPutAway: ({replacedBy, id}) => replacedBy !== null || own.has(id),
	});
	const offer = offers.find(({id}) => id === view?.id);
	if (!view || !offer)
		throw new ForklineError(
			'not-found',
			`${remote.name} has no shared handoff "${query}"`,
			hint`it may have been unshared; run ${listing}`,
		);
	if (offer.fault) throw offer.fault === 'newer' ? fromNewer() : damaged('its card cannot be read');
	const {id, sender, email, at, size, sum, commit} = offer;
	refuseOversized(size, 'ask its sender for a smaller one');
	await fetchRefs(remote, [parcelRef(id), cardRef(id)], scratch);
	const isWhole =
		(await extractFile(remote.top, scratch, refs.get(parcelRef(id)) ?? '', size, path)) && sumFile(path) === sum;
	if (!isWhole) throw damaged('it does not have the size and the sum that its card gives');
	const signer = await readSigner(remote.top, scratch, commit);
	return {
		id,
		sender,
		email,
		signer: signer && printable(signer),
		sharedAt: at,
		takenBy: await listOthers(offer),
		replacedBy: view.replacedBy,
	};
}

/** The commits that the work stands on are fetched from the remote's branches, with no ref. */
async function fetchBases({root}: Project, remote: Remote | undefined, bases: readonly string[]): Promise<void> {
	const hasAll = async () => (await listKnownCommits(root, bases)).length === new Set(bases).size;
	if (await hasAll()) return;
	if (remote)
		await fetchRefs(
			remote,
			[...parseRefs(await listRemoteRefs(remote, 'refs/heads/')).keys()].filter(ref => ref.startsWith('refs/heads/')),
		);
	if (remote && (await hasAll())) return;
	const usual = remote
		? 'ask its sender to run `git fetch`, and share it again'
		: 'run `git fetch`, and see that this is a clone of the same project';
	const next = (await isShallow(root)) ? 'this clone is shallow: run `git fetch --unshallow`' : usual;
	throw new ForklineError(
		'wrong-repository',
		`its work stands on commits that ${remote ? `neither this clone nor ${remote.name} has` : 'this clone lacks'}`,
		next,
	);
}

/** Work that stands on nothing has come with its whole history. */
async function refuseOtherProject({root}: Project, {manifest, bases, scratch}: Unpacked): Promise<void> {
	if (bases.length > 0) return;
	const history = await gitLines(root, ['rev-list', manifest.past.work.head, '--'], '\n', scratch);
	if ((await listKnownCommits(root, history)).length > 0) return;
	throw new ForklineError(
		'wrong-repository',
		`${root} has no commit of the work's history`,
		'open it in a clone of the same project',
	);
}

export async function unpack(context: Context, remote: Remote | undefined, target: string, staging: string) {
	const {project} = context;
	const scratch = await keepObjectsApart(project.root, staging);
	const path = remote ? join(staging, 'shared') : resolveTypedPath(context.folder, target);
	const card = remote && (await download(project, remote, target, scratch, path));
	const {id, sender, at, bases, manifest, start} = readHeader(path);
	const claims = {
		id,
		sender: cleanName(sender.name),
		email: printable(sender.email),
		sharedAt: at,
		takenBy: [],
		replacedBy: null,
	};
	const own = mapOwnShares(readJournal(project)).get((card ?? claims).id);
	if (own)
		throw new ForklineError(
			'handoff-exists',
			'you shared that from this project',
			hint`open your own copy with ${step('open', {handoff: own})}`,
		);
	const unpacked = {manifest, bases, scratch, folder: join(staging, 'files')};
	await fetchBases(project, remote, bases);
	try {
		splitFiles(path, start, manifest, unpacked.folder);
		const contents = await readContents(project, unpacked);
		await refuseOtherProject(project, unpacked);
		const taking: Taking = {...(card ?? claims), remote: remote?.name ?? null, contents, stamp: sumFile(path)};
		return {taking, unpacked};
	} catch (error) {
		const isDamage = ['bad-parcel', 'bad-document', 'git-failed'].includes(errorCode(error) ?? '');
		throw isDamage ? damaged(explain(error).message.replace('what was sent is refused: ', '')) : error;
	}
}
