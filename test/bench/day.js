// What a day's work from the screen costs: a reply, a key in a diff, the home screen, and the mod at rest.
import {join} from 'node:path';
import {setTimeout} from 'node:timers/promises';
import {makeWorld} from '../support/world.js';
import {inTurn, median, timed} from './measure.js';
import {onTerminal, readProcessorSeconds} from './pty.js';
import {printRow} from './report.js';
import {sampleLaunch, screenCommand, startFiveSessions, watchIdle} from './samplers.js';
import {addSessions} from './stores.js';

/** Milliseconds from the start of `send` until the model has the text. */
function sampleSending(app, name, ...flags) {
	let round = 0;
	return async () => {
		const text = `${name} ${++round}.`;
		const time = await timed(() => Promise.all([app.json('send', 'cart', ...flags, text), app.model.received(text)]));
		await app.session('cart', 'idle');
		await setTimeout(1500);
		return time;
	};
}

/** The median milliseconds from a key to its frame, half-way down a diff of this many lines. */
const sampleKeyInDiff = (app, lines) => async () => {
	for (let file = 0; file < 10; file++) {
		const code = Array.from({length: lines / 10}, (_, line) => `export const value${line} = ${file};\n`);
		app.write(`part${file}.js`, code.join(''));
	}
	const terminal = onTerminal(app, screenCommand(app));
	await terminal.shows('cart');
	terminal.type('D');
	await terminal.shows('value1');
	terminal.type(']]]]]}j');
	await setTimeout(1500);
	const times = [];
	for (let press = 0; press < 40; press++) {
		times.push(
			await timed(() => {
				terminal.type(press % 8 < 4 ? 'j' : 'k');
				return terminal.shows('value');
			}),
		);
		await setTimeout(40);
	}
	await terminal.close();
	return median(times);
};

export const dayTargets = {
	async line(app) {
		await app.start('cart');
		const times = await inTurn(15, sampleSending(app, 'Line', '--as-user'), sampleSending(app, 'Notice'));
		printRow("A line to an idle session's model", times, {against: 'a notification', atMost: 1});
	},

	async diff(app) {
		await app.start('cart');
		const times = await inTurn(5, sampleKeyInDiff(app, 20_000), sampleKeyInDiff(app, 100));
		printRow('Key to frame, in a diff of 20,000 lines', times, {against: '100 lines', atMost: 1.5});
	},

	async home(app) {
		await startFiveSessions(app);
		for (let index = 1; index < 100; index++) {
			const cwd = join(app.env.HOME, `project${index}`);
			await app.git('init', cwd);
			await addSessions(app, cwd, 10);
		}
		const [screen, home] = [screenCommand(app), app.env.HOME];
		const times = await inTurn(9, sampleLaunch(app, screen, 'project99', home), sampleLaunch(app, screen, 'checkout'));
		printRow('Launch to 100 projects of 10 sessions', times, {against: 'one project', atMost: 1.5});
		const terminal = onTerminal(app, screen, home);
		await terminal.shows('project99');
		await setTimeout(15_000);
		const {shares} = await watchIdle([terminal], 60);
		printRow('Idle processor use there', [shares[0], [1]], {against: 'of a core', unit: '%', atMost: 1});
	},

	async mod(app) {
		const other = await makeWorld({host: 'tmux'});
		try {
			const {pid} = await app.start('cart');
			// This copy of the plugin names no module.
			await other.start('first');
			const hooks = join(other.state, 'runtime/current/plugin/hooks/hooks.json');
			other.write(hooks, JSON.stringify({...JSON.parse(other.read(hooks)), modules: undefined}));
			const plain = await other.start('cart');
			if (plain.takesLines || !(await app.session('cart')).takesLines) throw new Error('the two sides are alike');
			await setTimeout(20_000);
			const seconds = 120;
			const read = () => [pid, plain.pid].map(readProcessorSeconds);
			const before = read();
			await setTimeout(seconds * 1000);
			const [ours, theirs] = read().map((after, side) => (100 * (after - before[side])) / seconds);
			printRow('What the mod adds to an idle session', [[ours - theirs], [0.2]], {
				against: 'the limit',
				unit: '%',
				atMost: 1,
			});
		} finally {
			await other.close();
		}
	},
};
