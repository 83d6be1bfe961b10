import * as z from 'zod/mini';
import {explain, ForklineError} from '../../errors.js';
import {readAuthor} from '../../git/loose-commits.js';
import {pushRefs, type Remote} from '../../git/transport.js';
import {hint, step} from '../../hints.js';
import {matchHandoff} from '../../model/find.js';
import {listPushedShares} from '../../model/handoffs/handoff.js';
import {mapOwnShares} from '../../model/handoffs/offers.js';
import {readJournal, record} from '../../model/journal.js';
import {type Context, handoffField, operation, option} from '../../operation.js';
import type {Project} from '../../store/project.js';
import {cardRef, parcelRef, receiptRef} from './format.js';
import {findRemote, look, refuseAgent} from './look.js';

/** Removes shares with those that they replaced, which would be listed again. Returns the ids of all. */
async function removeShares(project: Project, remote: Remote, wanted: readonly string[]): Promise<string[]> {
	const {offers, refs} = await look(project, remote);
	const replaced = offers.flatMap(({id, email, replaces}) =>
		wanted.includes(id) ? offers.filter(old => replaces.includes(old.id) && old.email === email) : [],
	);
	const ids = [...new Set([...wanted, ...replaced.map(({id}) => id)])];
	const isOwn = (ref: string) =>
		ids.some(id => ref === parcelRef(id) || ref === cardRef(id) || ref.startsWith(receiptRef(id)));
	const doomed = [...refs.keys()].filter(isOwn).map(ref => ({ref}));
	if (doomed.length === 0) return ids;
	const failure = await pushRefs(remote, doomed).then(() => undefined, explain);
	if (![...(await look(project, remote)).refs.keys()].some(isOwn)) return ids;
	const cause = `${remote.name} still has it${failure ? `: ${failure.message}` : ''}`;
	throw new ForklineError(
		failure?.code ?? 'remote-refused',
		cause,
		'see that you may delete refs there, then run it again',
	);
}

/** A share that this store has no record of, as from another laptop, is found on the remote under the user's address. */
async function findShares(
	context: Context,
	query: string,
	given: string | undefined,
): Promise<{id: string; remote: string}[]> {
	const {project} = context;
	const journal = readJournal(project);
	const handoff = journal.handoffs[mapOwnShares(journal).get(query) ?? ''] ?? matchHandoff(journal, query);
	const known = handoff ? listPushedShares(handoff).filter(({remote}) => remote === (given ?? remote)) : [];
	if (known.length > 0) return known;
	const remote = await findRemote(context, given).catch(error =>
		given === undefined ? undefined : Promise.reject(error),
	);
	const [author, seen] = await Promise.all([readAuthor(project.root), remote && look(project, remote)]);
	const found =
		seen?.offers.filter(({id, task, email}) => (id === query || task === query) && email === author?.email) ?? [];
	if (remote && found.length > 0) return found.map(({id}) => ({id, remote: remote.name}));
	throw new ForklineError(
		'not-shared',
		`you have shared no handoff "${query}" on a remote`,
		hint`run ${step('handoffs', {'--remote': remote?.name ?? 'NAME'})} to see what is there`,
	);
}

export const unshare = operation({
	name: 'unshare',
	summary: 'take a shared handoff, with its receipts, off its remote',
	input: z.object({
		handoff: handoffField(),
		remote: option('--remote <name>', 'only off this remote'),
	}),
	effect: 'writes',
	offeredTo: ['shell', 'screen'],
	async run(context, input) {
		const {project} = context;
		refuseAgent('unshare a handoff');
		const shares = await findShares(context, input.handoff, input.remote);
		const remotes = [...new Set(shares.map(({remote}) => remote))];
		const removed: string[] = [];
		for (const name of remotes) {
			const wanted = shares.flatMap(({id, remote}) => (remote === name ? id : []));
			removed.push(...(await removeShares(project, await findRemote(context, name), wanted)));
			for (const handoff of Object.values(readJournal(project).handoffs))
				for (const {at, ...share} of listPushedShares(handoff).filter(({id}) => removed.includes(id)))
					record(project, {type: 'handoff.shared', handoff: handoff.id, share: {...share, state: 'removed'}});
		}
		return {removed, remotes, warning: 'Copies cannot be recalled, and a forge may keep its objects for a time.'};
	},
	text: ({remotes, warning}) => `Took it off ${remotes.join(' and ')}. ${warning}`,
});
