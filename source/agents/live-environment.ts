import type {Run} from '../model/sessions/session.js';
import {type Environment, readProcessEnvironment} from '../system/environment.js';
import {isAliveHere} from '../system/process.js';
import {runSync} from '../system/run.js';

/** A launch gives its tmux session its variables too. A line that names none goes on with the value before it. */
function readLaunchVariables({address, launcher}: Run): Environment | undefined {
	if (!launcher || address?.host !== 'tmux') return undefined;
	const shown = runSync('tmux', ['-u', '-S', address.socket, 'show-environment', '-t', address.pane], {
		action: 'show-environment',
	});
	const entries = shown.ok ? shown.value.trimEnd().split(/\n(?=[A-Za-z_]\w*=|-[A-Z_0-9]+$)/m) : [];
	const variables = entries.filter(entry => /^\w+=/.test(entry)).map(entry => entry.split(/=(.*)/s, 2));
	return variables.length > 0 ? Object.fromEntries(variables) : undefined;
}

/** The environment that a live run was started with, which none of its commands can change. macOS may hide a process's. */
export function readLiveEnvironment(run: Run | undefined): Environment | undefined {
	if (!run?.process || !isAliveHere(run.process)) return undefined;
	return readProcessEnvironment(run.process.pid) ?? readLaunchVariables(run);
}
