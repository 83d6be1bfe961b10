// Uses a link from the test's own process, which then has only a world's environment.
import {join} from 'node:path';
import {onTestFinished, vi} from 'vitest';
import {operations} from '../../source/operations.js';
import {openRemotes} from '../../source/remote/remotes.js';
import {describeUserTerminal, handInTicket} from '../../source/remote/terminal.js';
import {readMachines} from '../../source/store/machines.js';
import {openProject} from '../../source/store/project.js';

export function useEnvironment(env) {
	for (const name of new Set([...Object.keys(process.env), ...Object.keys(env)])) vi.stubEnv(name, env[name]);
	onTestFinished(() => vi.unstubAllEnvs());
}

/** Calls a machine's operations by their names. The link is opened when it is needed, and again after a loss. */
export function openApi(machine) {
	const remotes = openRemotes('shell');
	onTestFinished(remotes.close);
	const call = async (name, input = {}, options) => remotes.call(machine, await operations[name](), input, options);
	return {
		call,
		connect: () => remotes.connect(machine),
		close: remotes.close,
		overview: () => call('overview'),

		/** The list gets each new overview, and at last the error that has ended the watch. */
		watch() {
			const events = [];
			const onPiece = piece => piece.overview && events.push(piece);
			call('watch', {}, {onPiece}).catch(({code}) => events.push({isLost: true, code}));
			return events;
		},

		/** Asks for a ticket, and adds the `command` that hands it in. */
		async openTerminal(name, input) {
			const told = await call(name, {...input, terminal: await describeUserTerminal(name === 'attachTicket')});
			const {ticket, ...more} = typeof told === 'string' ? {ticket: told} : told;
			return {...more, command: await handInTicket({remotes}, machine, ticket)};
		},
	};
}

/** The same for a machine that `near` has added. */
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
