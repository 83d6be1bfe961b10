import {stripVTControlCharacters} from 'node:util';
import {ForklineError} from '../../errors.js';
import type {Host} from '../../hosts/host.js';
import type {Address} from '../../model/sessions/facts.js';
import {runFile} from '../../model/sessions/run-status.js';
import {launchEnvironment} from '../../system/environment.js';
import {isOfTheTerminal} from '../../system/terminal-environment.js';
import {runClaude} from './cli.js';
import {claudePath} from './executable.js';
import {putEnvironmentIn, takeEnvironmentOut} from './settings.js';

function refusal(said: string, cwd: string): ForklineError {
	if (/not trusted/i.test(said)) {
		return new ForklineError(
			'needs-trust',
			`Claude Code needs you to trust ${cwd}, and cannot ask in background mode`,
			'run `claude` there once and answer its question, then try again',
		);
	}
	return new ForklineError('launch-failed', `Claude Code did not start: ${said}`, 'run `forkline doctor`');
}

/** Claude Code's own `claude --bg`. */
export const backgroundHost: Host<Extract<Address, {host: 'background'}>> = {
	async start({store, run, cwd, args, environment}) {
		// A session inherits from the supervisor, which an earlier shell may have started. Settings do reach it.
		const settings = runFile(store, run, 'settings');
		putEnvironmentIn(
			settings,
			Object.fromEntries(Object.entries(environment).filter(([name]) => !isOfTheTerminal(name))),
		);
		const {stdout, stderr} = await runClaude(['--bg', ...args], {cwd});
		const job = /^backgrounded \S+ (\w+)/m.exec(stripVTControlCharacters(stdout))?.[1];
		if (job) return {address: {host: 'background', job}};
		takeEnvironmentOut(settings);
		throw refusal(stderr.replace('Starting background service…', '').trim() || stdout, cwd);
	},

	async attach({job}) {
		return {wayBack: 'ctrl+z', command: {program: claudePath(), args: ['attach', job], env: launchEnvironment()}};
	},

	async preview({job}) {
		const [{stdout}, {replay}] = await Promise.all([runClaude(['logs', job]), import('./replay.js')]);
		return replay(stdout);
	},

	// A signal would not do: the supervisor starts a killed session again.
	async stop({job}) {
		await runClaude(['stop', job]);
	},
};
