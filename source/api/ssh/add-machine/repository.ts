// Whether the folders on two machines hold the same repository.
import * as z from 'zod/mini';
import {isInRepository} from '../../../git/checkout.js';
import {gitLines} from '../../../git/git.js';
import {isShallow} from '../../../git/history.js';
import {readIdentity} from '../../../git/identity.js';
import {flag, line, list} from '../results/fields.js';

/** `origin` is a digest of that remote's address. */
export const marksSchema = z.object({rootCommits: list(line), origin: z.optional(line), isShallow: flag});
type Marks = z.infer<typeof marksSchema>;

export async function readMarks(root: string): Promise<Marks | null> {
	if (!isInRepository(root)) return null;
	const listRoots = ['rev-list', '--ignore-missing', '--max-parents=0', 'HEAD', '--branches', '--'] as const;
	return {
		rootCommits: await gitLines(root, listRoots),
		origin: (await readIdentity(root)).origin,
		isShallow: await isShallow(root),
	};
}

/** An empty or shallow clone does not show its first commit, so only its origin can show that it is another. */
export function areDifferent(one: Marks, other: Marks): boolean {
	if (one.rootCommits.some(commit => other.rootCommits.includes(commit))) return false;
	if (one.origin && other.origin) return one.origin !== other.origin;
	return [one, other].every(({rootCommits, isShallow}) => rootCommits.length > 0 && !isShallow);
}
