// What a worktree's HEAD has done, by its reflog.
import {findCheckout} from './checkout.js';
import {askGit, gitLines} from './git.js';

/** Git keeps whole seconds. `before` is the commit that HEAD left. */
export type HeadMove = {second: number; commit: string; before?: string; action: string};

const mostMoves = 2000;

/** Oldest first. There are none where the user has turned the reflog off, or nothing is committed. */
export async function listHeadMoves(folder: string): Promise<HeadMove[]> {
	if (!findCheckout(folder) || !(await askGit(folder, ['rev-parse', '--verify', '--quiet', 'HEAD']))) return [];
	const format = ['--date=unix', '--format=%gd %H %gs', `-${mostMoves}`];
	const lines = await gitLines(folder, ['log', '--walk-reflogs', ...format, 'HEAD', '--']);
	const moves = lines.toReversed().map(line => {
		const [, second, commit = '', action = ''] = /@\{(\d+)\} (\w+) ?(.*)/.exec(line) ?? [];
		return {second: Number(second), commit, action};
	});
	return moves.map((move, index) => ({...move, before: moves[index - 1]?.commit}));
}

/** The branch that a move left, if it was a switch. It is null if HEAD had been detached. */
export function branchLeftBy({action}: HeadMove): string | null | undefined {
	const left = /^checkout: moving from (\S+) to /.exec(action)?.[1];
	return left && /^[0-9a-f]{40,64}$/.test(left) ? null : left;
}

/** The name that a branch has after some moves. */
export function followRenames(branch: string, moves: readonly HeadMove[]): string {
	return moves.reduce((name, {action}) => {
		const [, from, to = name] = /^Branch: renamed refs\/heads\/(\S+) to refs\/heads\/(\S+)$/.exec(action) ?? [];
		return from === name ? to : name;
	}, branch);
}
