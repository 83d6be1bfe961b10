// The checks of what Forkline needs on this machine: the agents, tmux, git, gh, its settings, and the hooks' build.

import type {Agent} from '../../agents/agent.js';
import {builtInAgents, defaultAgent, installSessionRuntime} from '../../agents/registry.js';
import {build} from '../../build.js';
import {explain} from '../../errors.js';
import {findCheckout, isInRepository} from '../../git/checkout.js';
import {gitLines, readGitVersion} from '../../git/git.js';
import {runGh} from '../../git/github.js';
import {readStatus} from '../../git/status.js';
import {describeIfTooOld, parseVersion} from '../../git/versions.js';
import {tryTmux} from '../../hosts/tmux/command.js';
import {listAdvice} from '../../hosts/tmux/settings-advice.js';
import {checkVersion} from '../../hosts/tmux/version.js';
import {readJournal} from '../../model/journal.js';
import {runningSessions} from '../../model/sessions/session.js';
import {openProject} from '../../store/project.js';
import {runtimePath} from '../../store/runtime.js';
import {contextBudget, readSettings, readStoredSettings, settingNamed, settingsPath} from '../../store/settings.js';
import {findExecutable} from '../../system/executable.js';
import {attempt, listFolder, remove, tryStat} from '../../system/files.js';
import {chooseHostName} from '../../tracker/choose-host.js';
import {type Finding, ok, warning} from './finding.js';
import {setUp} from './setup.js';

export const otherAgents = builtInAgents.filter(agent => agent !== defaultAgent);

export async function checkPolicy(): Promise<Finding> {
	const setup = {cwd: process.cwd(), args: attempt(readSettings)?.claudeArgs ?? []};
	const restrictions = (await defaultAgent.diagnostics?.())?.listRestrictions(setup) ?? [];
	if (restrictions.length === 0) return ok('no setting that Forkline can read restricts it');
	const needsBackground = attempt(chooseHostName) === 'background';
	const stopsLaunches = needsBackground && restrictions.some(({takes}) => takes.includes('background'));
	return {
		status: stopsLaunches ? 'problem' : 'warning',
		detail: restrictions.map(({cause}) => cause).join('; '),
		hint: restrictions.map(({hint}) => hint).join('; '),
	};
}

async function isWindowHidden(): Promise<boolean> {
	const sessions = runningSessions(readJournal(openProject()));
	if (sessions.some(({context}) => context && !context.window)) return true;
	const {version} = await (await defaultAgent.launcher()).check();
	return version !== undefined && (await defaultAgent.diagnostics?.())?.hidesWindow(version) === true;
}

export async function checkBudget(): Promise<Finding | undefined> {
	if (!attempt(contextBudget)?.share || !(await isWindowHidden())) return undefined;
	return warning(
		`contextBudget is a share of the window, whose size this ${defaultAgent.title} does not give, so it never fires`,
		`set it in tokens, such as \`forkline config set contextBudget 50k\`, or update ${defaultAgent.title}`,
	);
}

/** The other agents are optional, so one that is not installed gets no line. */
export async function checkOtherAgent(agent: Agent): Promise<Finding | undefined> {
	const launcher = await agent.launcher();
	const found = await launcher.check().catch(() => undefined);
	if (!found) return undefined;
	const where = [agent.title, found.version, 'at', found.path].filter(Boolean).join(' ');
	const silence = launcher.explainHookProblem?.();
	// Someone who never starts it from Forkline has nothing to mend.
	return ok(silence ? `${where}. For status and receipts: ${silence.cause}; ${silence.hint}` : where);
}

export async function checkAgentVersions(): Promise<Finding | undefined> {
	const results = await Promise.allSettled(otherAgents.map(async agent => (await agent.launcher()).check()));
	const errors = results.flatMap(result => (result.status === 'rejected' ? [explain(result.reason)] : []));
	const tooOld = errors.filter(({code}) => code === 'agent-too-old');
	if (tooOld.length === 0) return undefined;
	return warning(tooOld.map(({message}) => message).join('; '), tooOld.map(({hint}) => hint).join('; '));
}

/** Sessions work without the server-wide options, so their lack is advice and no warning. */
export async function checkTmux(): Promise<Finding> {
	if (chooseHostName() !== 'tmux') {
		const printed = findExecutable('tmux') ? await tryTmux(undefined, ['-V']) : undefined;
		const version = printed?.ok ? printed.value.trim() : 'not installed';
		return ok(`${version}; new sessions run in Claude's background mode`);
	}
	const version = await checkVersion();
	const advice = await listAdvice(version);
	const found = `${version}; new sessions run in tmux`;
	if (advice.length === 0) return ok(found);
	const lacks = advice.map(({purpose}) => purpose).join(', ');
	const lines = advice.map(({line}) => `\`${line}\``).join(', ');
	return {...ok(`${found}, which is not set up for ${lacks}`), hint: `add to your tmux.conf: ${lines}`};
}

export async function checkGit(): Promise<Finding> {
	const version = await readGitVersion();
	if (!version) {
		return warning('git was not found', 'install it; without it, handoffs record nothing of the repository');
	}
	const tooOld = describeIfTooOld('git', version);
	if (tooOld) return {status: 'problem', detail: tooOld, hint: 'upgrade git'};
	const cwd = process.cwd();
	if (!isInRepository(cwd)) {
		return warning(
			`git ${version}; this folder is not in a repository`,
			'the folder is the project; `git init` makes it a repository',
		);
	}
	const checkout = findCheckout(cwd);
	const [isBare] = await gitLines(cwd, ['rev-parse', '--is-bare-repository']);
	if (!checkout || isBare === 'true') return ok(`git ${version}; this folder is a bare repository`);
	// Reading the status throws if the index or the branch is damaged.
	const {head} = await readStatus(checkout.top);
	if (head) return ok(`git ${version}`);
	return warning(`git ${version}; the repository has no commits`, 'commit once, so that handoffs can name a commit');
}

export async function checkGh(): Promise<Finding> {
	if (!findExecutable('gh')) return ok('not installed; pull requests and issues are not followed');
	const result = await runGh('/', ['--version']);
	if (!result.ok) return warning(`gh does not run: ${result.reason}`, 'install it again, to follow pull requests');
	const tooOld = describeIfTooOld('gh', result.value);
	if (tooOld) return warning(tooOld, 'upgrade gh, to follow pull requests');
	return ok(`gh ${parseVersion(result.value) ?? 'of an unknown version'}`);
}

export async function checkAgent(agent: Agent): Promise<Finding> {
	const launcher = await agent.launcher();
	const {path, version} = await launcher.check();
	return ok(`${agent.title} ${version} at ${path}`);
}

/** It asks the agents themselves: the tracker's last answer may be old, and a refresh would write to a store under repair. */
export async function checkListing(): Promise<Finding> {
	for (const agent of builtInAgents) {
		const processes = await agent.processes?.();
		const listed = await processes?.list();
		if (listed && !listed.ok) {
			const restriction = (await agent.diagnostics?.())?.explainLack('listing', {cwd: process.cwd(), args: []});
			return warning(
				`running sessions cannot be listed: ${restriction?.cause ?? listed.reason}`,
				'until that is mended, sessions may be missing from the list, and a status may be old',
			);
		}
	}
	return ok('running sessions can be listed');
}

export function checkSettings(): Finding {
	// Each of these throws if a value is not allowed.
	readSettings();
	contextBudget();
	const unknown = Object.keys(readStoredSettings()).filter(name => name !== 'v' && !settingNamed(name));
	if (unknown.length > 0) {
		return warning(
			`${settingsPath()} has unknown keys: ${unknown.join(', ')}`,
			'they are ignored; `forkline config` lists the known ones',
		);
	}
	return ok(tryStat(settingsPath()) ? settingsPath() : 'the defaults');
}

const runtimeParts = ['node', 'current/hook.cjs', 'current/cli.js', 'current/plugin'];

async function restoreRuntime(missingPart: string): Promise<void> {
	// A copy of the build that lacks a part must go, or it would be taken for whole.
	if (missingPart !== 'node') remove(runtimePath('builds', build));
	await installSessionRuntime();
}

export async function checkHooks(): Promise<Finding> {
	// A first launch that could not copy the build leaves `builds` alone, and no links.
	if (listFolder(runtimePath()).every(name => name === 'builds')) return ok('no session has been started yet');
	const missingPart = runtimeParts.find(part => !tryStat(runtimePath(part)));
	if (missingPart) {
		return warning(
			`live sessions call ${runtimePath(missingPart)}, which is gone`,
			'until it is back, they give no status and no receipts',
			() => restoreRuntime(missingPart),
		);
	}
	const installer = await defaultAgent.installer?.();
	const installed = await installer?.installedBuild?.();
	if (installed && installed !== build) {
		return warning(
			`the plugin that \`setup\` installed is of ${installed}`,
			'its hooks follow upgrades, and its skills do not',
			() => setUp(defaultAgent),
		);
	}
	return ok(`live sessions call this build, ${build}`);
}
