// node test/bench/machines.js [--brief]: the screen with ten other machines, against a project that has none.
// Each machine is a scratch home behind a real sshd on this computer, with 50 ended sessions. One is dead: it takes the
// connection and never answers, and its 50 rows are the last known ones. It runs on Linux alone.
import {readdirSync, readFileSync} from 'node:fs';
import {join} from 'node:path';
import {setTimeout} from 'node:timers/promises';
import {fileURLToPath} from 'node:url';
import {parseArgs} from 'node:util';
import {eventually} from '../support/eventually.js';
import {cloneInto, connect} from '../support/far.js';
import {findProcesses} from '../support/far-screen.js';
import {ensureSshd} from '../support/sshd.js';
import {checkout, makeWorld} from '../support/world.js';
import {findCli} from './arguments.js';
import {inTurn} from './measure.js';
import {onTerminal, readMegabytes, readProcessorSeconds} from './pty.js';
import {printHeading, printRow} from './report.js';
import {sampleKeyToFrame, sampleLaunch, screenCommand} from './samplers.js';
import {addSessions, projectWith} from './stores.js';

const {brief} = parseArgs({options: {brief: {type: 'boolean'}}}).values;
const rounds = brief ? {launch: 3, keys: 1, idleSeconds: 20} : {launch: 15, keys: 5, idleSeconds: 125};

const names = [...Array.from({length: 9}, (_, index) => `box${index}`), 'dead'];
const sessionsEach = 50;

/** Each direction has half of the 100 ms. */
const through = [process.execPath, fileURLToPath(new URL('delay.js', import.meta.url)), '50'];

/** The screen names the dead machine alone once all the others have answered. */
const allOthersAnswered = /Connecting to dead…|dead cannot be reached/;

async function addMachine(near, far, name) {
	await cloneInto(near, far);
	await addSessions(far, far.project, sessionsEach);
	await connect(near, far, name, {through});
	await near.json('machine', 'add', name, name, '--path', far.project);
}

/** The far sides share this computer's cores, and must not run into the next sample. */
const untilFarSidesEnd = worlds => eventually(() => worlds.every(world => listServers(world).length === 0));

const listServers = world => listProcesses().filter(({pid}) => isServerOf(world, pid));

function isServerOf(world, pid) {
	const isServer = readProcessFile(pid, 'cmdline').endsWith('\0serve\0');
	return isServer && readProcessFile(pid, 'environ').includes(`HOME=${world.env.HOME}\0`);
}

function readProcessFile(pid, name) {
	try {
		return readFileSync(`/proc/${pid}/${name}`, 'utf8');
	} catch {
		return '';
	}
}

const listProcesses = () =>
	readdirSync('/proc')
		.filter(name => /^\d+$/.test(name))
		.map(name => ({pid: Number(name), parent: Number(readProcessFile(name, 'stat').split(') ').at(-1).split(' ')[1])}));

/** The screen, the process that holds its links, and every ssh of this side, shared connections included. An ssh that ends counts for its parent. */
function listOwnProcesses(near, screen) {
	const children = listProcesses().filter(({parent}) => parent === screen);
	const links = findProcesses(near, 'ssh').filter(({pid}) => readProcessFile(pid, 'comm') === 'ssh\n');
	return [screen, ...[...children, ...links].map(({pid}) => pid)];
}

async function measureIdle(near) {
	const terminal = onTerminal(near, screenCommand(near));
	await terminal.shows(allOthersAnswered, 120_000);
	await setTimeout(8000);
	const sum = read => listOwnProcesses(near, terminal.pid()).reduce((total, pid) => total + read(pid), 0);
	const before = sum(readProcessorSeconds);
	await setTimeout(rounds.idleSeconds * 1000);
	const share = (100 * (sum(readProcessorSeconds) - before)) / rounds.idleSeconds;
	const megabytes = sum(readMegabytes);
	await terminal.close();
	return {share, megabytes};
}

async function measure(near, fars) {
	for (const [index, name] of names.entries()) await addMachine(near, fars[index], name);
	// The dead machine was alive once, so that the screen has its last known state.
	const first = onTerminal(near, screenCommand(near));
	await first.shows(`/${names.length * sessionsEach}`, 120_000);
	await first.close();
	near.write(join(near.root, 'ssh/hosts/dead'), 'Host dead\nProxyCommand sleep 60\n');
	for (const {pid} of findProcesses(fars.at(-1), 'delay.js')) process.kill(pid);

	const [same, small] = [await projectWith(near, names.length * sessionsEach), await projectWith(near, sessionsEach)];
	const settled = sample => async () => {
		await untilFarSidesEnd(fars);
		return sample();
	};
	const launch = cwd => settled(sampleLaunch(near, screenCommand(near), 'session-', cwd));
	const keys = (cwd, ready) => settled(sampleKeyToFrame(near, cwd, ready));
	const launches = await inTurn(rounds.launch, launch(near.project), launch(same), launch(small));
	const presses = await inTurn(rounds.keys, keys(near.project, allOthersAnswered), keys(same), keys(small));
	for (const [title, [ours, ...others]] of [
		['Launch, 10 machines of 50 sessions', launches],
		['Key to frame, the same', presses],
	]) {
		printRow(title, [ours, others[0]], {against: 'a local project of 500 sessions', atMost: 1.2});
		printRow('The same', [ours, others[1]], {against: 'a local project of 50', atMost: 1.2});
	}
	const {share, megabytes} = await measureIdle(near);
	printRow('Idle processor use, with the link process and every ssh', [[share], [2]], {
		against: 'of a core',
		unit: '%',
		atMost: 1,
	});
	console.log(`\nThose processes hold ${megabytes.toFixed(0)} MB in all, counting shared pages for each.`);
}

ensureSshd();
printHeading();
const cli = findCli(checkout);
const near = await makeWorld({host: 'tmux', cli});
const fars = await Promise.all(names.map(() => makeWorld({host: 'tmux', cli, git: false})));
try {
	await measure(near, fars);
} finally {
	for (const world of [near, ...fars]) await world.close();
}
