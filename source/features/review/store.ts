// A worktree's review: the comments that are not sent yet, and its files as they were last shown and last reviewed.
import {renameSync} from 'node:fs';
import {join} from 'node:path';
import * as z from 'zod/mini';
import {ForklineError} from '../../errors.js';
import {readFrozenTree} from '../../git/frozen-tree.js';
import {reviewsFolder} from '../../model/reviews.js';
import {exclusively, folderKey, type Project, refuseNewerFormat} from '../../store/project.js';
import {readJson, readText, remove, tryStat, writeWhole} from '../../system/files.js';
import {type Comment, commentSchema, placeComment} from './comment.js';

export const reviewPath = (project: Project, top: string, name: 'comments.json' | 'shown' | 'reviewed') =>
	join(reviewsFolder(project), folderKey(top), name);

export const inReview = <T>(project: Project, top: string, step: () => T | Promise<T>) =>
	exclusively(project, `review-${folderKey(top)}`, step);

export function readStoredComments(project: Project, top: string): Comment[] {
	const path = reviewPath(project, top, 'comments.json');
	if (!tryStat(path)) return [];
	refuseNewerFormat(path, readJson(path, z.object({v: z.number()}))?.v ?? 1);
	const file = readJson(path, z.object({comments: z.array(commentSchema)}));
	if (file) return file.comments;
	throw new ForklineError('damaged', `the review comments in ${path} cannot be read`, 'mend that file, or delete it');
}

export const writeComments = (project: Project, top: string, comments: Comment[]) =>
	writeWhole(reviewPath(project, top, 'comments.json'), JSON.stringify({v: 1, comments}), {durable: true});

const largestFile = 8 * 1024 * 1024;

/** Each where its code is now, in the order of the files. `renamed` gives a file's new path by its old one. */
export function placeComments(top: string, comments: Comment[], renamed = new Map<string | null, string>()): Comment[] {
	const placed = comments.map(comment => {
		const path = tryStat(join(top, comment.path)) ? comment.path : (renamed.get(comment.path) ?? comment.path);
		const stat = tryStat(join(top, path));
		const text = stat?.isFile() && stat.size <= largestFile ? readText(join(top, path)) : undefined;
		return placeComment({...comment, path}, text?.split('\n') ?? []);
	});
	return placed.sort((one, other) => one.path.localeCompare(other.path) || one.line - other.line);
}

/** Takes the files as they were last shown for reviewed. Call it under the review's lock. */
export function markReviewed(project: Project, top: string): void {
	const [shown, reviewed] = [reviewPath(project, top, 'shown'), reviewPath(project, top, 'reviewed')];
	if (!readFrozenTree(shown)) return;
	remove(reviewed);
	renameSync(shown, reviewed);
}
