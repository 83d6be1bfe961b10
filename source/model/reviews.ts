// A review is a file, and one line that points to it. The user's comments are kept beside it, for handoffs to quote.
import {dirname, join, resolve} from 'node:path';
import * as z from 'zod/mini';
import {type Project, projectsFolder} from '../store/project.js';
import {readJson, writeWhole} from '../system/files.js';
import {newId} from '../system/ids.js';

export const reviewsFolder = ({store}: Project) => join(store, 'reviews');

/** Any session may read such a file unasked. */
export const isReviewPath = (path: string) =>
	/\/reviews\/\w{8}\.\w{8}\.md$/.test(path) && dirname(dirname(dirname(resolve(path)))) === projectsFolder();

const wordsSchema = z.object({v: z.literal(1), comments: z.array(z.object({place: z.string(), text: z.string()}))});

type Words = z.infer<typeof wordsSchema>['comments'];

const wordsPath = (path: string) => path.replace(/md$/, 'json');

/** Returns the file's path. Other people's text has no `comments`, so it never counts as the user's. */
export function writeReview(project: Project, session: string, text: string, comments?: Words): string {
	const path = join(reviewsFolder(project), `${session}.${newId()}.md`);
	if (comments) writeWhole(wordsPath(path), JSON.stringify({v: 1, comments}), {durable: true});
	writeWhole(path, text, {durable: true});
	return path;
}

export const reviewLine = (path: string) =>
	`I have reviewed your changes. Read my comments in ${path} and address each.`;

/** The comments that a line of the user's points to. */
export function readComments(line: string): Words | undefined {
	const path = line.startsWith('I have reviewed') ? /my comments in (.*) and address each/.exec(line)?.[1] : undefined;
	return path && isReviewPath(path) ? readJson(wordsPath(path), wordsSchema)?.comments : undefined;
}
