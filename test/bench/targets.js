// Forkline against its targets: ccmanager, bare Node, bare Claude, and itself in a small project.
import {makeWorld} from '../support/world.js';
import {installCcmanager, openIdleCcmanager} from './ccmanager.js';
import {inTurn} from './measure.js';
import {printRow} from './report.js';
import {
	keepTmuxRunning,
	openIdleScreen,
	sampleBareClaude,
	sampleKeyToFrame,
	sampleLaunch,
	sampleLaunchWithoutSnapshot,
	sampleList,
	sampleMemory,
	sampleNode,
	sampleOpen,
	sampleStopHook,
	screenCommand,
	startFiveSessions,
	watchIdle,
} from './samplers.js';
import {projectWith} from './stores.js';

export const againstTargets = {
	async launch(app) {
		const peer = await installCcmanager();
		const screen = screenCommand(app);
		await startFiveSessions(app);
		const times = await inTurn(9, sampleLaunch(app, screen, 'checkout'), sampleLaunch(app, peer, '(main)'));
		printRow('Launch to the sessions', times, {against: 'ccmanager', atMost: 0.25});
		const memory = await inTurn(3, sampleMemory(app, screen, 'Preview'), sampleMemory(app, peer, '(main)'));
		printRow('Memory of the open screen', memory, {against: 'ccmanager', unit: 'MB', atMost: 0.75});
	},

	async commands(app) {
		const sampleHook = await sampleStopHook(app, await startFiveSessions(app));
		const [bare, hook, list] = await inTurn(101, sampleNode(app, ['-e', '0']), sampleHook, sampleList(app));
		printRow('A hook', [hook, bare], {against: '`node -e 0`', atMost: 1.3});
		printRow('`list --json`', [list, bare], {against: '`node -e 0`', atMost: 1.7});
	},

	async size(app) {
		const empty = await projectWith(app, 0);
		const ten = await projectWith(app, 10);
		const thousand = await projectWith(app, 1000);
		const huge = await projectWith(app, 10_000);
		const keys = await inTurn(5, sampleKeyToFrame(app, thousand), sampleKeyToFrame(app, ten));
		printRow('Key to frame, 1,000 sessions', keys, {against: '10 sessions', atMost: 1.5});
		const [first, full, none] = await inTurn(
			9,
			sampleLaunchWithoutSnapshot(app, huge),
			sampleLaunch(app, screenCommand(app), 'session-', huge),
			sampleLaunch(app, screenCommand(app), 'No sessions', empty),
		);
		const target = {against: 'an empty project', atMost: 2};
		printRow('Launch, 10,000 sessions and 100,000 records', [full, none], target);
		printRow('The same, with no snapshot', [first, none], target);
	},

	async open(app) {
		await keepTmuxRunning(app);
		const times = await inTurn(15, sampleOpen(app), sampleBareClaude(app));
		printRow('`open` to receipt', times, {against: '`claude PROMPT`', atMost: 1.4});
	},

	async idle(app) {
		const other = await makeWorld();
		try {
			const theirs = await openIdleCcmanager(other, 20);
			const ours = await openIdleScreen(app, 20, 5);
			const {shares, megabytes} = await watchIdle([ours, theirs], 125);
			printRow('Idle processor use, 20 sessions in 5 projects', shares, {against: 'ccmanager', unit: '%', atMost: 1});
			printRow('The same', [shares[0], [1]], {against: 'of a core', unit: '%', atMost: 1});
			printRow('Memory after that', megabytes, {against: 'ccmanager', unit: 'MB', atMost: 0.8});
		} finally {
			await other.close();
		}
	},
};
