import {basename, join} from 'node:path';
import {defaultAgent, installSessionRuntime} from '../../agents/registry.js';
import {build} from '../../build.js';
import {explain} from '../../errors.js';
import {headCommit} from '../../git/branches.js';
import {findCheckout} from '../../git/checkout.js';
import {readGitVersion} from '../../git/git.js';
import {tmux} from '../../hosts/tmux/command.js';
import {openProject, type Project} from '../../store/project.js';
import {runtimePath} from '../../store/runtime.js';
import {contextBudget, readSettings, readStoredSettings, settingNamed, settingsPath} from '../../store/settings.js';
import {findExecutable} from '../../system/executable.js';
import {listFolder, remove, tryStat} from '../../system/files.js';
import {stateHome} from '../../system/home.js';
import {chooseHostName} from '../../tracker/choose-host.js';
import {type Finding, ok, warning} from './finding.js';
import {setUp} from './setup.js';
import {backUpLogs, checkClock, checkDisk, checkHandoffs, checkLogs, checkPlace} from './store-checks.js';

async function checkTmux(): Promise<Finding> {
	const host = `new sessions run in ${chooseHostName() === 'tmux' ? 'tmux' : "Claude's background mode"}`;
	return ok(`${findExecutable('tmux') ? await tmux(undefined, ['-V']) : 'not installed'}; ${host}`);
}

async function checkGit(): Promise<Finding> {
	const version = await readGitVersion();
	if (!version)
		return warning('git was not found', 'install it; without it, handoffs record nothing of the repository');
	const checkout = findCheckout(process.cwd());
	if (!checkout)
		return warning(
			`git ${version}; this folder is not in a repository`,
			'the folder is the project; `git init` makes it a repository',
		);
	return (await headCommit(checkout.top))
		? ok(`git ${version}`)
		: warning(`git ${version}; the repository has no commits`, 'commit once, so that handoffs can name a commit');
}

function checkSettings(): Finding {
	readSettings();
	contextBudget();
	const unknown = Object.keys(readStoredSettings()).filter(name => name !== 'v' && !settingNamed(name));
	if (unknown.length > 0)
		return warning(
			`${settingsPath()} has unknown keys: ${unknown.join(', ')}`,
			'they are ignored; `forkline config` lists the known ones',
		);
	return ok(tryStat(settingsPath()) ? settingsPath() : 'the defaults');
}

async function checkHooks(): Promise<Finding> {
	// A first launch that could not copy the build leaves `builds` alone, and no links.
	if (listFolder(runtimePath()).every(name => name === 'builds')) return ok('no session has been started yet');
	const gone = ['node', 'current/hook.cjs', 'current/cli.js', 'current/plugin'].find(
		part => !tryStat(runtimePath(part)),
	);
	if (gone) {
		return warning(
			`live sessions call ${runtimePath(gone)}, which is gone`,
			'until it is back, they give no status and no receipts',
			async () => {
				if (gone !== 'node') remove(runtimePath('builds', build));
				await installSessionRuntime();
			},
		);
	}
	const installed = await (await defaultAgent.installer?.())?.installedBuild?.();
	if (installed && installed !== build)
		return warning(
			`the plugin that \`setup\` installed is of ${installed}`,
			'its hooks follow upgrades, and its skills do not',
			() => setUp(defaultAgent),
		);
	return ok(`live sessions call this build, ${build}`);
}

// The place comes first among the project's checks: repairing it changes which store the others look at.
const checks: Record<string, (project: () => Project) => Finding | Promise<Finding>> = {
	async [defaultAgent.name]() {
		const {path, version} = await (await defaultAgent.launcher()).check();
		return ok(`${defaultAgent.title} ${version} at ${path}`);
	},
	tmux: checkTmux,
	git: checkGit,
	settings: checkSettings,
	hooks: checkHooks,
	project: project => checkPlace(project()),
	disk: project => checkDisk(project()),
	store: project => checkLogs(project()),
	handoffs: project => checkHandoffs(project()),
	clock: project => checkClock(project()),
};

/** With `repair`, each thing that can be mended is, after one backup of the logs. */
export async function examine(repair: boolean) {
	const findings = [];
	let backup: string | undefined;
	for (const [name, check] of Object.entries(checks)) {
		try {
			const {repair: mend, ...finding} = await check(openProject);
			if (repair && mend) {
				if (!backup) {
					backup = join(stateHome(), 'backups', `${basename(openProject().store)}-${Date.now()}`);
					backUpLogs(openProject(), backup);
				}
				await mend(backup);
			}
			findings.push({name, ...finding, repairable: Boolean(mend), repaired: Boolean(repair && mend)});
		} catch (error) {
			const {message, hint} = explain(error);
			findings.push({name, status: 'problem' as const, detail: message, hint, repairable: false, repaired: false});
		}
	}
	return {checks: findings, backup: backup ?? null};
}
