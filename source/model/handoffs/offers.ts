// What the project's named remotes held at the last look. The screen reads only this, and never waits for a remote.
import {join} from 'node:path';
import * as z from 'zod/mini';
import {createStore, exclusively, type Project, refuseNewerFormat} from '../../store/project.js';
import {startWorker} from '../../store/workers.js';
import {attempt, parseJson, readText, tryStat, writeWhole} from '../../system/files.js';
import {idSchema} from '../../system/ids.js';
import {minute} from '../../text/time.js';
import {type Journal, readJournal} from '../journal.js';

/** `commit` is the card's. A card that has a `fault` says only who sent it, and when. */
const offerSchema = z.object({
	id: idSchema,
	commit: z.string(),
	sender: z.string(),
	email: z.string(),
	at: z.number(),
	task: z.string(),
	goal: z.optional(z.string()),
	size: z.number(),
	sum: z.string(),
	replaces: z.array(idSchema),
	fault: z.optional(z.enum(['newer', 'damaged'])),
	takers: z.array(z.object({receipt: z.string(), commit: z.string(), name: z.string(), at: z.number()})),
});

/** `digest` is that of the remote's refs, as they were `at` that time. `problem` is why a later look failed. */
const lookSchema = z.object({
	at: z.number(),
	digest: z.string(),
	problem: z.optional(z.string()),
	offers: z.array(offerSchema),
});

const fileSchema = z.object({v: z.number(), remotes: z.catch(z.record(z.string(), lookSchema), {})});

export type Offer = z.infer<typeof offerSchema>;
export type Look = z.infer<typeof lookSchema>;

export const noLook: Look = {at: 0, digest: '', offers: []};

const sharesPath = ({store}: Project) => join(store, 'shares.json');

const lastRead = new Map<string, {stamp: string; looks: Map<string, Look>}>();

/** A remote is here once the user has named it. */
export function readLooks(project: Project): ReadonlyMap<string, Look> {
	const path = sharesPath(project);
	const stat = tryStat(path);
	const stamp = `${stat?.ino} ${stat?.mtimeMs}`;
	const known = lastRead.get(path);
	if (known?.stamp === stamp) return known.looks;
	const file = stat && parseJson(readText(path) ?? '', fileSchema);
	refuseNewerFormat(path, file?.v ?? 1);
	const looks = new Map(Object.entries(file?.remotes ?? {}));
	lastRead.set(path, {stamp, looks});
	return looks;
}

/** A change that gives nothing forgets the remote. */
export async function changeLook(project: Project, remote: string, change: (look?: Look) => Look | undefined) {
	createStore(project);
	await exclusively(project, 'shares', () => {
		const looks = new Map(readLooks(project));
		const before = looks.get(remote);
		const after = change(before);
		if (after === before) return;
		if (after) looks.set(remote, after);
		else looks.delete(remote);
		writeWhole(sharesPath(project), JSON.stringify({v: 1, remotes: Object.fromEntries(looks)}));
	});
}

/** The ids of the shares that this project has made, each with its handoff's. */
export const mapOwnShares = ({handoffs}: Journal) =>
	new Map(Object.values(handoffs).flatMap(({id, shares = {}}) => Object.keys(shares).map(share => [share, id])));

/** Oldest first. Only its own sender replaces a share. */
export function viewOffers(journal: Journal, remote: string, offers: readonly Offer[]) {
	const own = mapOwnShares(journal);
	const taken = new Map(
		Object.values(journal.handoffs).flatMap(({id, origin}) => (origin?.share ? [[origin.machine.id, id]] : [])),
	);
	const replacing = new Map(offers.flatMap(({id, email, replaces}) => replaces.map(old => [`${old} ${email}`, id])));
	return offers.map(({id, task, goal, sender, email, at, size, fault, takers}) => ({
		id,
		remote,
		task: journal.handoffs[own.get(id) ?? '']?.task ?? task,
		goal: goal ?? journal.handoffs[own.get(id) ?? '']?.goal ?? null,
		sender,
		sharedAt: at,
		size,
		/** The handoff that it is here, if it was shared from this project or has been taken. */
		handoff: own.get(id) ?? taken.get(id) ?? null,
		takenBy: takers.map(({name, at}) => ({name, at})),
		replacedBy: replacing.get(`${id} ${email}`) ?? null,
		fault: fault ?? null,
		verdict: own.has(id) || taken.has(id) ? null : ('untrusted' as const),
	}));
}

export type OfferView = ReturnType<typeof viewOffers>[number];

/** The shares that wait for this project, and why a remote could not be read at the last try. */
export function listIncoming(project: Project): {offers: OfferView[]; problems: string[]} {
	const looks = [...(attempt(() => readLooks(project)) ?? [])];
	const all = looks.flatMap(([remote, {offers}]) => viewOffers(readJournal(project), remote, offers));
	return {
		offers: all.filter(({handoff, replacedBy}) => !handoff && !replacedBy),
		problems: looks.flatMap(([, {problem}]) => problem ?? []),
	};
}

const lookInterval = 5 * minute;
const askedAt = new Map<string, number>();

/** Has a worker look at the named remotes: at a screen's start, and then rarely. */
export function lookNowAndThen(project: Project): void {
	const now = performance.now();
	if (now - (askedAt.get(project.store) ?? -lookInterval) < lookInterval || !tryStat(sharesPath(project))) return;
	askedAt.set(project.store, now);
	attempt(() => startWorker(project, {job: 'shares'}));
}
