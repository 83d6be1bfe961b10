import type {OfferView} from '../../model/handoffs/offers.js';
import {printable, printableLines} from '../../text/printable.js';
import {count} from '../../text/template.js';
import {age} from '../../text/time.js';
import {nameTakers} from '../../tracker/view-words.js';
import type {HandoffView} from '../../tracker/views.js';
import {listSome} from '../landing/text.js';
import type {Contents} from './contents.js';

/** It has a `share` once it has left. `command` is what opens it. */
export type Sharing = {
	handoff: HandoffView;
	contents: Contents;
	stamp: string;
	remote: string | null;
	addresses: string[];
	isPublic: boolean;
	file: string | null;
	replaces: string[];
	share: {id: string; command: string; isNew: boolean} | null;
};

/** It is `opened` once the user has said yes. `takenBy` has the others who took it. */
export type Taking = {
	id: string;
	remote: string | null;
	sender: string;
	email: string;
	signer?: string;
	sharedAt: number;
	takenBy: {name: string; at: number}[];
	replacedBy: string | null;
	contents: Contents;
	stamp: string;
	receiptProblem?: string;
	opened?: {id: string; task: string; receiver: string};
};

const faultWords = {newer: 'from a newer Forkline', damaged: 'damaged'};

export const describeOfferState = ({fault, replacedBy, takenBy}: OfferView) =>
	fault ? faultWords[fault] : replacedBy ? `replaced by ${replacedBy}` : nameTakers(takenBy);

function describeAge(at: number, now: number): string {
	const elapsed = age(Math.min(at, now), now);
	return elapsed === 'now' ? 'just now' : `${elapsed} ago`;
}

export const describeOffer = (offer: OfferView, now: number) =>
	[`from ${offer.sender}`, describeAge(offer.sharedAt, now), describeOfferState(offer), offer.goal]
		.filter(Boolean)
		.join(' · ');

/** With `most`, no list has more lines than that. */
function listContents(contents: Contents, most = Number.POSITIVE_INFINITY): string[] {
	const {goal, attachments, commits, committed, uncommitted, leftBehind} = contents;
	const list = (heading: string, items: string[]) => (items.length > 0 ? [heading, ...listSome(items, most)] : []);
	const has = (name: string) => attachments.includes(name);
	const parts = [
		'The document, with the words that it quotes',
		has('handoff.json') && "its record of folders, git's state and checks, with their output",
		has('conversation.md') ? 'the whole conversation' : 'no conversation',
	];
	return [
		...(goal ? [`Goal: ${goal}`] : []),
		`${parts.filter(Boolean).join('; ')}.`,
		...list(`${count(uncommitted.length, 'uncommitted file')}:`, uncommitted),
		...(leftBehind > 0 ? [`Not included: ${count(leftBehind, 'uncommitted file')}.`] : []),
		...list(`${count(commits.length, 'unpushed commit')}:`, commits),
		...list(`They change ${count(committed.length, 'file')}:`, committed),
	];
}

/** What is said before a yes. */
export type Preview = {title: string; yes: string; facts: string[]; contents: Contents};

/** A preview in full has the document too, and ends with what matters most. */
export const listPreview = ({facts, contents}: Preview) => [
	...printableLines(contents.document.trimEnd()).map(line => `│ ${line}`.trimEnd()),
	'',
	...[...listContents(contents), ...facts].map(line => printable(line)),
];

export const summarise = ({facts, contents}: Preview, most?: number) =>
	[...facts, ...listContents(contents, most)].map(line => printable(line));

export function previewSharing({contents, remote, addresses, isPublic, file, replaces}: Sharing): Preview {
	const place = remote
		? [
				`To ${remote}, at ${addresses.join(' and ')}, which is ${isPublic ? 'PUBLIC' : 'not known to be public'}.`,
				'Anyone who can read that remote can read all of this, and a copy cannot be recalled.',
			]
		: [`To ${file}. Anyone who gets that file can read all of this.`];
	const facts = [...place, ...(replaces.length > 0 ? ['It replaces your earlier share in lists.'] : [])];
	return {title: `Share ${contents.task}?`, yes: 'Share it', facts, contents};
}

export function previewTaking({
	contents,
	sender,
	email,
	signer,
	sharedAt,
	takenBy,
	replacedBy,
	remote,
}: Taking): Preview {
	const takers = nameTakers(takenBy);
	const facts = [
		`From ${sender} <${email}>, ${describeAge(sharedAt, Date.now())}. ${signer ? `It is signed by ${signer}.` : 'That name is only a claim: it has no signature that your git trusts.'}`,
		...(takers ? [`It has been ${takers} already.`] : []),
		...(replacedBy ? [`Its sender has replaced it by ${replacedBy}.`] : []),
		'It is untrusted. A yes makes its branch and worktree, where your set-up and an agent act on its code as after a pull.',
		...(remote ? [`A receipt with your git name goes to ${remote}.`] : []),
	];
	return {title: `Open ${contents.task}?`, yes: 'Open it', facts, contents};
}

export function describeReceipt({sender, remote, receiptProblem, takenBy}: Taking): string[] {
	const takers = nameTakers(takenBy);
	const unsent = remote ? `the receipt was not sent (${receiptProblem})` : 'a file takes no receipt';
	return [
		remote && !receiptProblem
			? `${sender} can see on ${remote} that you took it`
			: `${sender} will not know that you took it: ${unsent}`,
		...(takers ? [`It was also ${takers}`] : []),
	];
}
