import {accessSync, constants} from 'node:fs';
import {dirname} from 'node:path';
import {claudePath} from '../claude/executable.js';
import {checkClaude} from '../claude/version.js';
import {explain} from '../errors.js';
import {gitVersion, headCommit} from '../git/git.js';
import {chosenHostName} from '../hosts/choose.js';
import {tmux} from '../hosts/tmux-command.js';
import {messageLog, messageLogPath} from '../messages/log.js';
import {findCheckout} from '../store/checkout.js';
import {findExecutable} from '../store/executable.js';
import {statOf} from '../store/files.js';
import {openProject} from '../store/project.js';
import {contextBudget, readSettings, readStoredSettings, settingNamed, settingsPath} from '../store/settings.js';
import {count} from '../text/template.js';
import {journalLog, journalPath} from '../tracker/journal.js';

export type Finding = {status: 'ok' | 'warning' | 'problem'; detail: string; hint?: string};

const ok = (detail: string): Finding => ({status: 'ok', detail});
const warning = (detail: string, hint: string): Finding => ({status: 'warning', detail, hint});

const checks: Record<string, () => Finding | Promise<Finding>> = {
	claude: async () => ok(`Claude Code ${await checkClaude()} at ${claudePath()}`),

	async tmux() {
		const host = `new sessions run in ${chosenHostName() === 'tmux' ? 'tmux' : "Claude's background mode"}`;
		return ok(`${findExecutable('tmux') ? await tmux(undefined, ['-V']) : 'not installed'}; ${host}`);
	},

	async git() {
		const version = await gitVersion();
		if (!version)
			return warning('git was not found', 'install it; without it, handoffs record nothing of the repository');
		const checkout = findCheckout(process.cwd());
		if (!checkout)
			return warning(
				`git ${version}; this folder is not in a repository`,
				'the folder is the project; `git init` makes it a repository',
			);
		if (!(await headCommit(checkout.top)))
			return warning(
				`git ${version}; the repository has no commits`,
				'commit once, so that handoffs can name a commit',
			);
		return ok(`git ${version}; repository ${checkout.main}`);
	},

	settings() {
		readSettings();
		contextBudget();
		const unknown = Object.keys(readStoredSettings()).filter(name => name !== 'v' && !settingNamed(name));
		if (unknown.length > 0)
			return warning(
				`${settingsPath()} has unknown keys: ${unknown.join(', ')}`,
				'they are ignored; `forkline config` lists the known ones',
			);
		return ok(statOf(settingsPath()) ? settingsPath() : 'the defaults');
	},

	store() {
		const project = openProject();
		let folder = project.store;
		while (!statOf(folder)) folder = dirname(folder);
		accessSync(folder, constants.W_OK);
		const logs = [
			{path: journalPath(project), ...journalLog.audit(journalPath(project))},
			{path: messageLogPath(project), ...messageLog.audit(messageLogPath(project))},
		];
		const damage = logs
			.filter(log => log.damaged.length > 0)
			.map(log => `${log.path} is damaged at line ${log.damaged.slice(0, 10).join(', ')}`);
		if (damage.length > 0) return warning(damage.join('; '), 'those lines are skipped, and all others are read');
		return ok(
			`${project.store}; ${count(
				logs.reduce((sum, log) => sum + log.lines, 0),
				'record',
			)}`,
		);
	},
};

export function examine(): Promise<(Finding & {name: string})[]> {
	const run = async ([name, check]: [string, () => Finding | Promise<Finding>]) => {
		try {
			return {name, ...(await check())};
		} catch (error) {
			const {message, hint} = explain(error);
			return {name, status: 'problem', detail: message, hint} as const;
		}
	};
	return Promise.all(Object.entries(checks).map(run));
}
