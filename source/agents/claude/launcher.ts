import {basename, join} from 'node:path';
import {handoffsFolder} from '../../model/handoffs/folder.js';
import {runFile} from '../../model/sessions/run-status.js';
import {readSettings} from '../../store/settings.js';
import {launchEnvironment} from '../../system/environment.js';
import {writeWhole} from '../../system/files.js';
import type {Command, LaunchRequest} from '../launcher.js';
import {checkVersion} from './cli.js';
import {claudePath} from './executable.js';
import {applySettings, mergeFlags, takeFlags} from './flags.js';
import {autoclearRule, pluginPath} from './plugin.js';
import {forbidsSideloading} from './policy.js';
import {loadAnchoredSettings, readRule, stateRule} from './settings.js';

export {readFlagSettings} from './flags.js';

export const permissions = () => import('./permissions.js');

export const check = async () => ({version: await checkVersion(), path: claudePath()});

/** A session with no flags to inherit, such as a fork of one that was started elsewhere, gets the user's usual ones. */
export function chooseFlags(inherited: readonly string[], ...given: (readonly string[])[]): string[] {
	const base = inherited.length > 0 ? inherited : readSettings().claudeArgs;
	return given.reduce<string[]>((flags, more) => mergeFlags(flags, more), mergeFlags(base));
}

/** Writes the run's settings file, from the session's own `--settings` and what Forkline needs. Returns its path. */
function writeRunSettings({project, session, run, document}: LaunchRequest, settingsFlag: string | undefined): string {
	const own = loadAnchoredSettings(settingsFlag, session.cwd);
	const allow = [...(own.permissions?.allow ?? []), readRule(handoffsFolder(project), true), autoclearRule];
	if (document) allow.push(readRule(document));
	const settings = {
		// Background mode would move a session to a worktree of Claude's own at its first edit.
		worktree: {bgIsolation: 'none'},
		...own,
		env: {...own.env, FORKLINE_RUN: join(basename(project.store), run)},
		permissions: {...own.permissions, allow, deny: [...(own.permissions?.deny ?? []), stateRule()]},
	};
	const path = runFile(project.store, run, 'settings');
	writeWhole(path, JSON.stringify(settings));
	return path;
}

/** After `--`, Claude still takes a lone word such as `update` for one of its own commands. */
const asPrompt = (text: string) => (/^[\w-]+$/.test(text) ? `${text} ` : text);

export function command(request: LaunchRequest): Command {
	const {session, prompt, resume, document} = request;
	const {values, rest} = takeFlags(applySettings(session.args, session.settings), ['--settings']);
	const startsOnFirstLine = Boolean(document && prompt);
	const args = [
		...rest,
		...(forbidsSideloading(session) ? [] : ['--plugin-dir', pluginPath(startsOnFirstLine)]),
		...['--settings', writeRunSettings(request, values.get('--settings'))],
		`--name=${session.name}`,
	];
	if (resume) args.push('--resume', resume);
	if (prompt) args.push('--', asPrompt(prompt));
	return {program: claudePath(), args, environment: launchEnvironment()};
}
