// What a machine may lack, and what would mend it.
import * as z from 'zod/mini';
import {flag, line} from '../results/fields.js';

/** A machine can be added in spite of a need that `isMinor`. */
export const needSchema = z.object({cause: line, mend: line, isMinor: z.optional(flag)});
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
export type Has = (program: string) => boolean;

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
