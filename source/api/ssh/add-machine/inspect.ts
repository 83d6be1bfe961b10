// The far side of `machine add`: what this machine lacks, by the checks that a launch would make.
import {builtInAgents, defaultAgent} from '../../../agents/registry.js';
import {explain} from '../../../errors.js';
import {readGitVersion} from '../../../git/git.js';
import {describeIfTooOld} from '../../../git/versions.js';
import {checkVersion} from '../../../hosts/tmux/version.js';
import {findExecutable} from '../../../system/executable.js';
import {chooseHostName} from '../../../tracker/choose-host.js';
import {checkNode, type Need, needGit, needTmux} from './needs.js';
import {readMarks} from './repository.js';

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

/** With no git to ask, nothing is said of the repository. */
export async function inspect(root: string | undefined) {
	const [agents, tmux, git] = await Promise.all([checkAgents(root), checkTmux(), checkGit()]);
	const repository = root && git.length === 0 ? await readMarks(root) : undefined;
	return {needs: [...checkNode(process.versions.node, has), ...agents, ...tmux, ...git], repository};
}
