// What a machine lacks for this project, and what would mend it.

import * as z from 'zod/mini';
import {builtInAgents, defaultAgent} from '../../agents/registry.js';
import {explain} from '../../errors.js';
import {isInRepository} from '../../git/checkout.js';
import {gitLines, readGitVersion} from '../../git/git.js';
import {isShallow} from '../../git/history.js';
import {readIdentity} from '../../git/identity.js';
import {describeIfTooOld} from '../../git/versions.js';
import {checkVersion} from '../../hosts/tmux/version.js';
import {operation} from '../../operation.js';
import * as safe from '../../remote/schemas.js';
import {findExecutable} from '../../system/executable.js';
import {attempt} from '../../system/files.js';
import {chooseHostName} from '../../tracker/choose-host.js';

/** A machine can be added in spite of a need that `isMinor`. */
export const needSchema = z.object({cause: safe.line, mend: safe.line, isMinor: z.optional(safe.flag)});
export type Need = z.infer<typeof needSchema>;

const installers = {
	brew: 'brew install',
	'apt-get': 'sudo apt-get install',
	dnf: 'sudo dnf install',
	pacman: 'sudo pacman -S',
	zypper: 'sudo zypper install',
	apk: 'sudo apk add',
};

export const installerNames = Object.keys(installers);

/** Whether the machine has a program. */
type Has = (program: string) => boolean;

function adviseInstalling(name: string, has: Has): string {
	const [, command] = Object.entries(installers).find(([installer]) => has(installer)) ?? [];
	return command ? `run \`${command} ${name}\`` : `install ${name} with the system's package manager`;
}

export const needGit = (has: Has): Need => ({cause: 'git was not found', mend: adviseInstalling('git', has)});

export const needTmux = (has: Has): Need => ({
	cause: "tmux was not found, so only an agent's own background mode can keep sessions",
	mend: adviseInstalling('tmux', has),
	isMinor: true,
});

const oldestNode = '20.5';

/** A system's own package of Node is often too old. */
export function checkNode(version: string | undefined, has: Has): Need[] {
	if (version && version.localeCompare(oldestNode, 'en', {numeric: true}) >= 0) return [];
	const cause = version ? `Node ${version} is too old; Forkline needs ${oldestNode} or later` : 'Node was not found';
	const byNvm = 'run `nvm install --lts` (nvm is at https://github.com/nvm-sh/nvm)';
	return [{cause, mend: has('brew') ? 'run `brew install node`' : byNvm}];
}

/** `origin` is a digest of that remote's address. */
export const marksSchema = z.object({
	rootCommits: safe.list(safe.line),
	origin: z.optional(safe.line),
	isShallow: safe.flag,
});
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

const has = (program: string) => findExecutable(program) !== undefined;

async function tryOut(check: () => Promise<unknown>): Promise<Need[]> {
	try {
		await check();
		return [];
	} catch (error) {
		const {message, hint} = explain(error);
		return [{cause: message, mend: hint}];
	}
}

/** The user may yet sign in from a session, or give it a key by a flag, so the machine is added all the same. */
async function checkSignIn(root: string | undefined): Promise<Need[]> {
	const signedOut = await (await defaultAgent.diagnostics?.())?.explainSignedOut?.(root);
	return signedOut ? [{cause: signedOut.cause, mend: signedOut.hint, isMinor: true}] : [];
}

/** One agent that works is enough. */
async function checkAgents(root: string | undefined): Promise<Need[]> {
	const check = (agent = defaultAgent) => tryOut(async () => (await agent.launcher()).check());
	const needs = await check();
	if (needs.length === 0) return checkSignIn(root);
	const others = await Promise.all(builtInAgents.filter(agent => agent !== defaultAgent).map(check));
	return needs.map(need => ({...need, isMinor: others.some(each => each.length === 0)}));
}

async function checkTmux(): Promise<Need[]> {
	const needs = await tryOut(async () => chooseHostName() === 'tmux' && checkVersion());
	return has('tmux') ? needs : [{...needTmux(has), isMinor: needs.length === 0}];
}

async function checkGit(): Promise<Need[]> {
	const version = await readGitVersion();
	if (!version) return [needGit(has)];
	const cause = describeIfTooOld('git', version);
	return cause ? [{...needGit(has), cause}] : [];
}

export const inspect = operation({
	name: 'inspect',
	summary: 'say what this machine lacks, by the checks that a launch would make, and which repository it has',
	input: z.object({}),
	output: () => z.object({needs: safe.list(needSchema, 20), repository: z.nullish(marksSchema)}),
	effect: 'reads',
	offeredTo: ['remote'],
	async run(context): Promise<{needs: Need[]; repository?: Marks | null}> {
		const root = attempt(() => context.project.root);
		const [agents, tmux, git] = await Promise.all([checkAgents(root), checkTmux(), checkGit()]);
		// With no git to ask, nothing is said of the repository.
		const repository = root && git.length === 0 ? await readMarks(root) : undefined;
		return {needs: [...checkNode(process.versions.node, has), ...agents, ...tmux, ...git], repository};
	},
});
