// Looks at a remote's shared handoffs. It downloads only the cards and receipts that are new to it.
import {createHash} from 'node:crypto';
import * as z from 'zod/mini';
import {version} from '../../build.js';
import {explain, ForklineError, usageError} from '../../errors.js';
import {isInRepository} from '../../git/checkout.js';
import {readCommits} from '../../git/loose-commits.js';
import {keepObjectsApart} from '../../git/pack.js';
import {fetchRefs, listRemoteRefs, listRemotes, parseRefs, type Remote} from '../../git/transport.js';
import {changeLook, mapOwnShares, noLook, type Offer, readLooks, viewOffers} from '../../model/handoffs/offers.js';
import {type Fact, readJournal, record} from '../../model/journal.js';
import {type Origin, operation} from '../../operation.js';
import type {Project} from '../../store/project.js';
import {printable} from '../../text/printable.js';
import {table} from '../../text/table.js';
import {count} from '../../text/template.js';
import {isUser, whoIsCalling} from '../../tracker/who-is-calling.js';
import {withStagingFolder} from '../handoffs/sources.js';
import {allRefs, cardRef, cleanName, parcelRef, parseCard} from './format.js';
import {describeOffer} from './text.js';

const listOwnRemotes = async ({root}: Project): Promise<string[]> => (isInRepository(root) ? listRemotes(root) : []);

/** The remote that is named now; else the only one that the user has named before. */
export async function findRemote({project, caller}: Origin, given: string | undefined): Promise<Remote> {
	const all = await listOwnRemotes(project);
	const named = given === undefined ? all.filter(each => readLooks(project).has(each)) : [given];
	const [name] = named.length === 1 ? named : [];
	const choice =
		all.length > 0
			? `give \`--remote\` one of: ${all.join(', ')}`
			: 'add one with `git remote add`, or use `share --file`';
	if (name === undefined) throw usageError('no remote is named, and Forkline never chooses one', choice);
	if (!all.includes(name)) throw new ForklineError('not-found', `this repository has no remote "${name}"`, choice);
	return {top: project.root, name, asks: caller.via === 'shell' && process.stdin.isTTY ? 'terminal' : 'window'};
}

export function refuseAgent(what: string): void {
	if (isUser(whoIsCalling())) return;
	throw new ForklineError(
		'inside-session',
		`only the user can ${what}, and this runs under an agent`,
		'run it in a terminal of your own, or on the screen',
	);
}

const sharedRef = /^refs\/forkline\/(?:handoffs\/([a-z][a-z\d]{7})|receipts\/([a-z][a-z\d]{7})\/(\w{1,40}))$/;

type Message = Awaited<ReturnType<typeof readCommits>>[number];

/** Forkline keeps no second copy of the user's own goal, which `forget` would miss. */
function readCard(id: string, commit: string, isOwn: boolean, read?: Message): Offer {
	const parsed = parseCard(read?.message ?? '');
	const card = typeof parsed === 'string' || parsed.id !== id ? undefined : parsed;
	const {task = id, goal, size = 0, sum = '', replaces = []} = card ?? {};
	const [sender, email] = [cleanName(read?.author.name ?? ''), printable(read?.author.email ?? '')];
	const fault = card ? undefined : parsed === 'newer' ? parsed : 'damaged';
	const said = isOwn ? {task: id} : {task, goal: goal && printable(goal)};
	return {id, commit, sender, email, at: read?.at ?? 0, ...said, size, sum, replaces, fault, takers: []};
}

async function readOffers(
	project: Project,
	remote: Remote,
	refs: Map<string, string>,
	known: Offer[],
): Promise<Offer[]> {
	const listed = [...refs].map(([ref, commit]) => ({ref, commit, parts: sharedRef.exec(ref) ?? []}));
	const cards = listed.flatMap(({parts: [, id]}) =>
		id ? {id, ref: cardRef(id), commit: refs.get(cardRef(id)) ?? ''} : [],
	);
	const receipts = listed.flatMap(({ref, commit, parts: [, , id, receipt = '']}) =>
		id && refs.has(parcelRef(id)) ? {id, ref, commit, receipt} : [],
	);
	const knownCards = new Map(
		known.filter(({fault}) => fault !== 'newer').map(offer => [`${offer.id} ${offer.commit}`, offer]),
	);
	const knownTakers = new Map(known.flatMap(({takers}) => takers.map(taker => [taker.commit, taker])));
	const wanted = [
		...cards.filter(({id, commit}) => commit && !knownCards.has(`${id} ${commit}`)),
		...receipts.filter(({commit}) => !knownTakers.has(commit)),
	];
	const messages = await withStagingFolder(project, async folder => {
		if (wanted.length === 0) return [];
		const scratch = await keepObjectsApart(remote.top, folder);
		await fetchRefs(
			remote,
			wanted.map(({ref}) => ref),
			scratch,
		);
		return readCommits(
			remote.top,
			scratch,
			wanted.map(({commit}) => commit),
		);
	});
	const read = new Map(messages.map(each => [each.commit, each]));
	const own = mapOwnShares(readJournal(project));
	const offers = new Map(
		cards.map(({id, commit}) => {
			const before = knownCards.get(`${id} ${commit}`);
			return [id, before ? {...before, takers: []} : readCard(id, commit, own.has(id), read.get(commit))];
		}),
	);
	for (const {id, commit, receipt} of receipts) {
		const message = read.get(commit);
		const taker = message ? {name: cleanName(message.author.name), at: message.at} : knownTakers.get(commit);
		if (taker) offers.get(id)?.takers.push({receipt, commit, name: taker.name, at: taker.at});
	}
	for (const {takers} of offers.values()) takers.sort((one, other) => one.at - other.at);
	return [...offers.values()].sort((one, other) => one.at - other.at);
}

/** Records what the remote said, `at` that time, of this project's own shares. A push that was cut off may yet arrive. */
function noteOwnShares(project: Project, remote: string, offers: readonly Offer[], at: number): void {
	const byId = new Map(offers.map(offer => [offer.id, offer]));
	const facts: Fact[] = [];
	for (const {id: handoff, shares = {}, takers = {}} of Object.values(readJournal(project).handoffs)) {
		for (const {at: since, ...share} of Object.values(shares).filter(each => each.remote === remote)) {
			const state = byId.has(share.id) ? 'shared' : share.state === 'unknown' ? 'unknown' : 'removed';
			if (state !== share.state && since < at) facts.push({type: 'handoff.shared', handoff, share: {...share, state}});
			for (const {receipt, name, at} of byId.get(share.id)?.takers ?? [])
				if (!Object.hasOwn(takers, receipt)) facts.push({type: 'handoff.taken', handoff, receipt, taker: {name, at}});
		}
	}
	if (facts.length > 0) record(project, ...facts);
}

/** The user's look names the remote as the project's. An agent's does not, nor does the screen's own. */
export async function look(
	project: Project,
	remote: Remote,
	mayRepeat = true,
): Promise<{offers: Offer[]; refs: Map<string, string>}> {
	const at = Date.now();
	// The last look is read while git waits for the remote.
	const [listing, known] = await Promise.all([
		listRemoteRefs(remote, allRefs),
		Promise.resolve().then(() => readLooks(project).get(remote.name)),
	]);
	// An upgrade may read a card that this build cannot.
	const digest = createHash('sha256').update(version).update(listing).digest('hex');
	const refs = parseRefs(listing);
	let offers = known?.offers ?? [];
	try {
		if (known?.digest !== digest) offers = await readOffers(project, remote, refs, offers);
	} catch (error) {
		// Someone may have unshared since the listing.
		if (mayRepeat && /find remote ref|not our ref/.test(explain(error).message)) return look(project, remote, false);
		throw error;
	}
	if (known?.digest !== digest || known.problem)
		await changeLook(project, remote.name, last =>
			(last ? last.at <= at : remote.asks !== 'never' && isUser(whoIsCalling())) ? {at, digest, offers} : last,
		);
	noteOwnShares(project, remote.name, offers, at);
	return {offers, refs};
}

/** The worker's job. A remote that git no longer has is forgotten. */
export async function lookAtNamedRemotes(project: Project): Promise<void> {
	async function lookAt(name: string): Promise<void> {
		try {
			await look(project, {top: project.root, name, asks: 'never'});
		} catch (error) {
			const isGone = !(await listOwnRemotes(project)).includes(name);
			await changeLook(project, name, last =>
				isGone ? undefined : {...noLook, ...last, problem: explain(error).message},
			);
		}
	}
	await Promise.all([...readLooks(project).keys()].map(lookAt));
}

export const listShared = operation({
	name: 'listShared',
	summary: "list the handoffs that are shared on a remote, and count it as this project's from now on",
	input: z.object({remote: z.string(), all: z.optional(z.boolean())}),
	effect: 'reads',
	offeredTo: ['screen'],
	async run(context, input) {
		const {project} = context;
		const remote = await findRemote(context, input.remote);
		const {offers} = await look(project, remote);
		return {
			handoffs: viewOffers(readJournal(project), remote.name, offers).filter(
				({replacedBy}) => input.all || !replacedBy,
			),
		};
	},
	text: ({handoffs}, {input}) =>
		table(
			handoffs.map(each => [each.task, each.id, describeOffer(each, Date.now())]),
			`Nothing is shared on ${input.remote}.`,
		),
	notice: ({handoffs}, {input}) =>
		`${input.remote} has ${count(handoffs.filter(({handoff}) => !handoff).length, 'new handoff')}. Forkline goes on looking there`,
});

export const listRemoteNames = operation({
	name: 'listRemotes',
	summary: "give the repository's remotes, and those of them that the user has named",
	input: z.object({}),
	effect: 'reads',
	offeredTo: ['screen'],
	async run({project}) {
		const all = await listOwnRemotes(project);
		return {all, named: all.filter(name => readLooks(project).has(name))};
	},
});
