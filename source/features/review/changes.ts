// What the screen shows for a review, and the comments that are made there.
import * as z from 'zod/mini';
import {redact} from '../../documents/secrets/redact.js';
import {readBranchCommits, readChangesSince} from '../../git/diff.js';
import {compareFrozenTrees, freezeTree, readFrozenTree} from '../../git/frozen-tree.js';
import {readSessionQuickly} from '../../model/find.js';
import {operation, sessionField} from '../../operation.js';
import * as safe from '../../remote/schemas.js';
import type {Project} from '../../store/project.js';
import {requireWorktree} from '../sessions/diff.js';
import {commentSchema} from './comment.js';
import {inReview, markReviewed, placeComments, readStoredComments, reviewPath, writeComments} from './store.js';

/** What the files as they are now are compared with: the branch's base, HEAD, or the last review. */
export const scopes = ['branch', 'uncommitted', 'unreviewed'] as const;
export type Scope = (typeof scopes)[number];

function changesSchema() {
	const many = 200_000;
	const file = z.object({
		path: safe.line,
		from: safe.orNull(safe.line),
		status: safe.line,
		modes: safe.orNull(safe.list(safe.line, 10)),
		added: safe.orNull(safe.amount),
		removed: safe.orNull(safe.amount),
		lines: safe.list(safe.text, many),
		omitted: safe.orNull(z.enum(['unread', 'binary', 'large', 'index-only'])),
	});
	const commits = safe.list(z.object({id: safe.line, at: safe.time, subject: safe.line}));
	const lines = safe.list(safe.text);
	return z.object({
		name: safe.line,
		dirty: safe.amount,
		scope: z.enum(scopes),
		scopes: safe.knownOf(scopes),
		files: safe.list(file, many),
		branch: safe.orNull(z.object({base: safe.line, commits, commitCount: safe.amount})),
		comments: safe.list(
			z.extend(commentSchema, {path: safe.line, quote: lines, above: lines, below: lines, text: safe.text}),
		),
	});
}

/** The files are frozen before they are read, so that what is later taken for reviewed was shown. */
async function readChanges(project: Project, top: string, wanted: Scope | undefined) {
	const [shown, reviewed] = [reviewPath(project, top, 'shown'), reviewPath(project, top, 'reviewed')];
	// A diff must still open on a disk that takes no writes.
	const freezing = inReview(project, top, () => freezeTree(top, shown)).catch(() => undefined);
	const [tree, found] = await Promise.all([freezing, readBranchCommits(top)]);
	const has = {branch: found, uncommitted: true, unreviewed: tree && readFrozenTree(reviewed)};
	const offered = scopes.filter(each => has[each]);
	const scope = offered.find(each => each === wanted) ?? offered[0] ?? 'uncommitted';
	const {dirty, files} = await readChangesSince(top, scope === 'branch' ? found?.start : undefined);
	const renamed = new Map(files.map(({from, path}) => [from, path]));
	return {
		dirty,
		scope,
		scopes: offered,
		files: scope === 'unreviewed' ? await compareFrozenTrees(top, reviewed, shown) : files,
		branch:
			found && scope === 'branch' ? {base: found.base, commits: found.commits, commitCount: found.commitCount} : null,
		comments: placeComments(top, readStoredComments(project, top), renamed),
	};
}

export const showChanges = operation({
	name: 'readChanges',
	summary:
		"give a session's changes file by file, with its branch's commits, the comments, and the count of dirty files",
	input: z.object({session: sessionField(), scope: z.optional(z.enum(scopes))}),
	output: changesSchema,
	effect: 'reads',
	offeredTo: ['screen', 'remote'],
	async run({project}, input) {
		const session = readSessionQuickly(project, input.session);
		return {name: session.name, ...(await readChanges(project, requireWorktree(session), input.scope))};
	},
});

export const saveComment = operation({
	name: 'saveComment',
	summary: 'add or change a comment, or with no text delete it; with no comment, take what was last shown for reviewed',
	input: z.object({session: sessionField(), comment: z.optional(commentSchema)}),
	output: () => z.null(),
	effect: 'writes',
	offeredTo: ['screen', 'remote'],
	async run({project}, {session, comment}) {
		const top = requireWorktree(readSessionQuickly(project, session));
		await inReview(project, top, async () => {
			if (!comment) return markReviewed(project, top);
			const others = readStoredComments(project, top).filter(({id}) => id !== comment.id);
			writeComments(project, top, comment.text ? [...others, {...comment, text: await redact(comment.text)}] : others);
		});
		return null;
	},
	text: (_, {input: {comment}}) =>
		comment ? `${comment.text ? 'Saved' : 'Deleted'} the comment` : 'Marked as reviewed',
});
