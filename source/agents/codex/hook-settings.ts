// How Forkline's hooks get into one launch of Codex, with no change to the user's config.toml.

import {join} from 'node:path';
import {findCheckout} from '../../git/checkout.js';
import type {Account} from '../../model/sessions/facts.js';
import {readText, writeWhole} from '../../system/files.js';
import {run} from '../../system/run.js';
import {type HookProblem, reportCommand} from '../launcher.js';
import {makeEnvironment} from './accounts.js';
import {findHome} from './transcript/paths.js';

const profileName = 'forkline';

const profilePath = (account?: Account) => join(findHome(account), `${profileName}.config.toml`);

/** Codex gives the hooks of an interruption and of an end one second, or at most three. */
const events: Record<string, {matcher?: string; timeout?: number}> = {
	SessionStart: {},
	UserPromptSubmit: {},
	PreToolUse: {matcher: 'request_user_input'},
	PermissionRequest: {},
	PostToolUse: {},
	Stop: {},
	Interrupt: {timeout: 3},
	SessionEnd: {timeout: 3},
};

/** Each is a line of TOML. Codex asks the user to review the hooks again whenever one of them changes. */
function listHookSettings(): string[] {
	return Object.entries(events).map(([event, {matcher, timeout = 60}]) => {
		const hook = `{type="command",command=${JSON.stringify(reportCommand('codex', event))},timeout=${timeout}}`;
		return `hooks.${event}=[{${matcher ? `matcher="${matcher}",` : ''}hooks=[${hook}]}]`;
	});
}

/** The flag is deprecated. A Codex that still reads hooks from it refuses a number in place of their list. */
export async function readsConfigFlag(program: string, account?: Account): Promise<boolean> {
	const args = ['--config', 'hooks.Stop=1', 'features', 'list'];
	const result = await run(program, args, {action: 'features list', env: makeEnvironment(account)});
	return !result.ok && result.stderr.includes('expected a sequence');
}

const answerTable = /^\[(hooks\.state|projects|notice|tui)[.\]]/;

/**
 * Codex saves whatever the user chooses in the profile that is in use, where it would overrule their config.toml for
 * ever. So the profile is written anew for each launch, and keeps only the answers to Codex's dialogs.
 */
function writeProfile(account?: Account): void {
	const path = profilePath(account);
	const before = readText(path) ?? '';
	const answers = before.split(/^(?=\[)/m).filter(table => answerTable.test(table));
	const heading = '# Forkline writes this file at each launch. Put your own settings in config.toml.';
	const text = `${[heading, ...listHookSettings()].join('\n')}\n\n${answers.join('')}`;
	if (text !== before) writeWhole(path, text);
}

/** The flags that set the hooks. `--config` comes first, since with it Codex saves the user's choices where it always does. */
export function setHooks(byConfigFlag: boolean, account?: Account): string[] {
	if (byConfigFlag) return listHookSettings().flatMap(setting => ['--config', setting]);
	writeProfile(account);
	return ['--profile', profileName];
}

const hooksSwitch =
	/(?:^\s*features\.|^\s*features\s*=\s*\{(?:[^}]*,)?\s*|^\s*\[features\][^[]*^\s*)(?:codex_)?hooks\s*=\s*(true|false)/m;

/** The file that turns the hooks off. The strongest that has the setting decides. */
function findHooksOff(account?: Account, cwd?: string): string | undefined {
	const projects = cwd === undefined ? [] : [cwd, findCheckout(cwd)?.top ?? cwd];
	const paths = [
		'/etc/codex/requirements.toml',
		'/etc/codex/managed_config.toml',
		...projects.map(folder => join(folder, '.codex/config.toml')),
		join(findHome(account), 'config.toml'),
		'/etc/codex/config.toml',
	];
	const found = paths
		.map(path => ({path, value: hooksSwitch.exec(readText(path) ?? '')?.[1]}))
		.find(({value}) => value);
	return found?.value === 'false' ? found.path : undefined;
}

/** Codex saves its trust of a hook under the hook's source and event. This is an event that no earlier build set. */
const trustRecord = /(<session-flags>\/config|\/forkline\.config)\.toml:interrupt:/;

export function explainHookProblem(account?: Account, cwd?: string): HookProblem | undefined {
	const off = findHooksOff(account, cwd);
	if (off) return {cause: `${off} turns Codex's hooks off`, hint: 'take out `hooks = false`', isOff: true};
	const config = readText(join(findHome(account), 'config.toml')) ?? '';
	if (trustRecord.test(config + (readText(profilePath(account)) ?? ''))) return undefined;
	return {
		cause: "Codex has not been told to trust Forkline's hooks",
		hint: 'run `forkline new --agent codex`, attach, and choose "Trust all"',
	};
}
