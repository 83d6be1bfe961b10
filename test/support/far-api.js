// Uses a link from the test's own process, which then has only a world's environment.
import {join} from 'node:path';
import {onTestFinished, vi} from 'vitest';
import {openFarApi} from '../../source/api/ssh/far-api.js';
import {readMachines} from '../../source/store/machines.js';
import {openProject} from '../../source/store/project.js';

export function useEnvironment(env) {
	for (const name of new Set([...Object.keys(process.env), ...Object.keys(env)])) vi.stubEnv(name, env[name]);
	onTestFinished(() => vi.unstubAllEnvs());
}

export function openApi(machine) {
	const api = openFarApi(machine);
	onTestFinished(() => api.close());
	return api;
}

/** The API of a machine that `near` has added. */
export function openAdded(near, variables = {}) {
	useEnvironment({...near.env, ...variables});
	return openApi(readMachines(openProject(near.project))[0]);
}

/** Adds lines to the ssh config of a host that far.js has connected. */
export const configure = (near, host, ...lines) =>
	near.write(join(near.root, 'ssh/hosts', host), `${lines.join('\n')}\n`, {flag: 'a'});

/** Adds lines to the config of a far world's sshd. */
export const configureServer = (far, ...lines) =>
	far.write(join(far.root, 'ssh/sshd_config'), `${lines.join('\n')}\n`, {flag: 'a'});

/** The pids of a world's processes whose command line holds a text. */
export async function findProcesses(world, text) {
	const {stdout} = await world.run('ps', ['-A', '-ww', '-o', 'pid=', '-o', 'args=']);
	const rows = stdout.split('\n').filter(row => row.includes(`${world.root}/`) && row.includes(text));
	return rows.map(row => Number.parseInt(row, 10));
}
