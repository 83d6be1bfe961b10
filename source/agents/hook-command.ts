// For agents that take a hook as a line for a shell.
import {basename, join} from 'node:path';
import {runtimePath} from '../store/runtime.js';
import {launchEnvironment} from '../system/environment.js';
import {settingsHome, stateHome} from '../system/home.js';
import {quoteForShell} from '../text/template.js';
import type {LaunchRequest} from './launcher.js';

/** It holds Forkline's own paths alone, and is the same for every session. With `exec`, the hook's parent is the agent. */
export function reportCommand(agent: string, event: string): string {
	const words = [runtimePath('node'), runtimePath('current', 'hook.cjs'), 'report', stateHome(), settingsHome()];
	return `exec ${[...words, event, agent].map(quoteForShell).join(' ')}`;
}

/** This shell's environment, with the variables by which a hook finds its run, and a receipt's hook its session. */
export const hookedEnvironment = ({project, session, run}: LaunchRequest) => ({
	...launchEnvironment(),
	FORKLINE_RUN: join(basename(project.store), run),
	FORKLINE_RECEIVER: join(basename(project.store), session.id),
});
