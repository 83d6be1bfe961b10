// Linux alone: the peer's binary is for it, and processor time is read from /proc. Arguments choose measures by name.
import {spawnSync} from 'node:child_process';
import {rmSync, statSync} from 'node:fs';
import {join} from 'node:path';
import {setTimeout} from 'node:timers/promises';
import {eventually} from '../support/eventually.js';
import {filesUnder, storeOf} from '../support/files.js';
import {outsidePackage} from '../support/outside-package.js';
import {sampleDocument} from '../support/script.js';
import {makeWorld} from '../support/world.js';
import {inTurn, machine, median, timed} from './measure.js';
import {megabytesOf, onTerminal, secondsOf} from './pty.js';
import {projectWith} from './stores.js';

const peer = [join(await outsidePackage('@kodaikabasawa/ccmanager-linux-x64', '4.4.3'), 'bin/ccmanager')];
const screenOf = app => [process.execPath, app.cli];

/** `ours` and `theirs` have a value for each round. The ratio is the median of the rounds' own ratios. */
function report(measure, ours, theirs, against, unit, target) {
	const figure = values => `${median(values).toFixed(median(values) < 10 ? 2 : 0)} ${unit}`;
	const ratio = median(ours.map((value, round) => value / theirs[round]));
	console.log(
		`| ${measure} | ${figure(ours)} | ${figure(theirs)}, ${against} | ${ratio.toFixed(2)} | ${target} | ${ratio <= target ? 'yes' : 'no'} |`,
	);
}

const launch = (app, argv, text, cwd) => async () => {
	let terminal;
	const time = await timed(() => {
		terminal = onTerminal(app, argv, cwd);
		return terminal.shows(text);
	});
	await setTimeout(500);
	await terminal.close();
	// What a launch starts after its first frame must not run into the next one.
	await setTimeout(600);
	return time;
};

const runs = (app, args, options) => () =>
	timed(() => {
		const {status, stderr} = spawnSync(process.execPath, args, {
			cwd: app.project,
			...options,
			env: {...app.env, ...options?.env},
		});
		if (status !== 0 || stderr.length > 0) throw new Error(String(stderr));
	});

async function startFive(app) {
	for (const name of ['one', 'two', 'three', 'four']) await app.start(name);
	return app.start('checkout');
}

const measures = {
	async launch(app) {
		await startFive(app);
		report(
			'Launch to the sessions',
			...(await inTurn(9, launch(app, screenOf(app), 'checkout'), launch(app, peer, '(main)'))),
			'ccmanager',
			'ms',
			0.5,
		);
		const memory = (argv, text) => async () => {
			const terminal = onTerminal(app, argv);
			await terminal.shows(text);
			await setTimeout(4000);
			const megabytes = megabytesOf(terminal.pid());
			await terminal.close();
			return megabytes;
		};
		report(
			'Memory of the open screen',
			...(await inTurn(3, memory(screenOf(app), 'Preview'), memory(peer, '(main)'))),
			'ccmanager',
			'MB',
			1,
		);
	},

	async commands(app) {
		const {pid, claudeSessionId} = await startFive(app);
		const hook = [
			join(app.state, 'runtime/current/hook.cjs'),
			'report',
			app.state,
			join(app.env.HOME, '.config/forkline'),
			'Stop',
		];
		const live = (
			await app.run('grep', ['-l', claudeSessionId, '-r', join(storeOf(app), 'live'), '--exclude=census.json'])
		).stdout;
		const env = {CLAUDE_PID: String(pid), FORKLINE_RUN: /([^/]+)\/live\/(\w+)/.exec(live).slice(1).join('/')};
		const input = JSON.stringify({hook_event_name: 'Stop', session_id: claudeSessionId, cwd: app.project});
		const before = statSync(live).mtimeMs;
		const [bare, ofHook, ofList] = await inTurn(
			101,
			runs(app, ['-e', '0']),
			runs(app, hook, {env, input}),
			runs(app, [app.cli, 'list', '--json']),
		);
		if (statSync(live).mtimeMs === before) throw new Error('the hook did nothing');
		report('A hook', ofHook, bare, '`node -e 0`', 'ms', 1.5);
		report('`list --json`', ofList, bare, '`node -e 0`', 'ms', 2);
	},

	async size(app) {
		const [empty, ten, thousand, huge] = [
			await projectWith(app, 0),
			await projectWith(app, 10),
			await projectWith(app, 1000),
			await projectWith(app, 10_000),
		];
		const keyToFrame = cwd => async () => {
			const terminal = onTerminal(app, screenOf(app), cwd);
			await terminal.shows('session-');
			await setTimeout(1500);
			const times = [];
			for (let press = 0; press < 40; press++) {
				times.push(await timed(() => terminal.type(press % 8 < 4 ? 'j' : 'k') ?? terminal.shows('❯')));
				await setTimeout(40);
			}
			await terminal.close();
			return median(times);
		};
		report(
			'Key to frame, 1,000 sessions',
			...(await inTurn(5, keyToFrame(thousand), keyToFrame(ten))),
			'10 sessions',
			'ms',
			1.5,
		);
		const snapshots = () => filesUnder(app.state).filter(path => /with10000-.*\.snapshot$/.test(path));
		const [first, full, none] = await inTurn(
			9,
			async () => {
				for (const path of snapshots()) rmSync(path);
				const time = await launch(app, screenOf(app), 'session-', huge)();
				await app.json('handoffs', {cwd: huge});
				if (snapshots().length === 0) throw new Error('no snapshot was made');
				return time;
			},
			launch(app, screenOf(app), 'session-', huge),
			launch(app, screenOf(app), 'No sessions', empty),
		);
		report('Launch, 10,000 sessions and 100,000 records', full, none, 'an empty project', 'ms', 2);
		report('The same, with no snapshot', first, none, 'an empty project', 'ms', 2);
	},

	async open(app) {
		// Each side's `UserPromptSubmit` hook notes the time: Forkline's in the receipt, the other in a file.
		const seen = join(app.root, 'seen');
		const note = ['-e', 'fs.writeFileSync(process.argv[1], String(Date.now()))', seen];
		const hooks = {UserPromptSubmit: [{hooks: [{type: 'command', command: process.execPath, args: note}]}]};
		const settings = app.write(join(app.root, 'bare.json'), JSON.stringify({hooks}));
		await app.tmux('new-session', '-d', '-s', 'kept', 'sleep', '600');
		const file = app.write('plan.md', sampleDocument);
		const untilHook = (start, finish) => async () => {
			const [began, earlier] = [Date.now(), app.model.requests.length];
			const started = await start();
			await app.model.received(request => app.model.requests.indexOf(request) >= earlier);
			await setTimeout(1000);
			const hookAt = await finish(started);
			await setTimeout(500);
			return hookAt - began;
		};
		const ours = untilHook(
			() => app.json('open', file),
			async ({session}) => {
				await app.json('stop', session.id);
				return (await app.handoffs())[0].receipts[session.id];
			},
		);
		const bare = untilHook(
			() => app.tmux('new-session', '-d', '-s', 'bare', 'claude', '--settings', settings, 'Read the plan.'),
			async () => {
				await app.tmux('kill-session', '-t', 'bare');
				return Number(app.read(seen));
			},
		);
		report('`open` to receipt', ...(await inTurn(15, ours, bare)), '`claude PROMPT`', 'ms', 1.5);
	},

	async idle(app) {
		const other = await makeWorld();
		try {
			for (let index = 1; index < 20; index++)
				await other.git('worktree', 'add', '-b', `idle-${index}`, join(other.project, `.trees/${index}`));
			const theirs = onTerminal(other, peer);
			for (let index = 0; index < 20; index++) {
				await theirs.shows('Select a worktree');
				await setTimeout(600);
				for (let step = 0; step < index; step++) {
					theirs.type('\u001b[B');
					await theirs.shows('Controls');
					await setTimeout(30);
				}
				await setTimeout(300);
				// It drops an Enter that comes while it reads the worktrees again.
				await eventually(() => theirs.type('\r') ?? theirs.shows('v2.1.', 4000).then(() => true), undefined, 12_000);
				theirs.type('\u0005');
			}
			const running = JSON.parse((await other.run('claude', ['agents', '--json'])).stdout).length;
			if (running !== 20) throw new Error(`ccmanager has ${running} sessions`);
			for (let index = 0; index < 20; index++) await app.start(`idle-${index}`);
			const ours = onTerminal(app, screenOf(app));
			await ours.shows('Preview');
			await setTimeout(8000);
			const seconds = 125;
			const before = [ours, theirs].map(({pid}) => secondsOf(pid()));
			await setTimeout(seconds * 1000);
			const shares = [ours, theirs].map(({pid}, index) => [(100 * (secondsOf(pid()) - before[index])) / seconds]);
			report('Idle processor use, 20 sessions', ...shares, 'ccmanager', '%', 1);
			report('The same', shares[0], [1], 'of a core', '%', 1);
			report('Memory after that', ...[ours, theirs].map(({pid}) => [megabytesOf(pid())]), 'ccmanager', 'MB', 1);
			await Promise.all([ours.close(), theirs.close()]);
		} finally {
			await other.close();
		}
	},
};

console.log(`${machine()}\n\n| Measure | Forkline | Against | Ratio | At most | Holds |\n|---|---|---|---|---|---|`);
for (const name of process.argv.length > 2 ? process.argv.slice(2) : Object.keys(measures)) {
	const app = await makeWorld({host: 'tmux'});
	await measures[name](app).finally(() => app.close());
}
