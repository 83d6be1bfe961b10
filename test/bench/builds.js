// This build against another build of Forkline. Each measure gets two worlds, one for each build.
import {inTurn} from './measure.js';
import {printRow} from './report.js';
import {
	keepTmuxRunning,
	openIdleScreen,
	sampleKeyToFrame,
	sampleLaunch,
	sampleLaunchWithoutSnapshot,
	sampleList,
	sampleMemory,
	sampleOpen,
	sampleStopHook,
	screenCommand,
	startFiveSessions,
	watchIdle,
} from './samplers.js';
import {projectWith} from './stores.js';

const target = {against: 'the other build', atMost: 1.1};

/** `makeSampler` is called with each world and its index. */
async function compare(measure, apps, {rounds, unit}, makeSampler) {
	const samplers = await Promise.all(apps.map(makeSampler));
	printRow(measure, await inTurn(rounds, ...samplers), {...target, unit});
}

export const againstBuild = {
	async launch(...apps) {
		await Promise.all(apps.map(startFiveSessions));
		await compare('Launch to the sessions', apps, {rounds: 9}, app =>
			sampleLaunch(app, screenCommand(app), 'checkout'),
		);
		await compare('Memory of the open screen', apps, {rounds: 1, unit: 'MB'}, app =>
			sampleMemory(app, screenCommand(app), 'Preview'),
		);
	},

	async commands(...apps) {
		const sessions = await Promise.all(apps.map(startFiveSessions));
		const sampleHook = (app, index) => sampleStopHook(app, sessions[index]);
		await compare('A hook', apps, {rounds: 61}, sampleHook);
		await compare('`list --json`', apps, {rounds: 61}, sampleList);
		await Promise.all(apps.map(app => app.json('config', 'set', 'theme', 'dark')));
		await compare('A hook, with a settings file', apps, {rounds: 61}, sampleHook);
	},

	async size(...apps) {
		const thousand = await Promise.all(apps.map(app => projectWith(app, 1000)));
		const huge = await Promise.all(apps.map(app => projectWith(app, 10_000)));
		await compare('Key to frame, 1,000 sessions', apps, {rounds: 3}, (app, index) =>
			sampleKeyToFrame(app, thousand[index]),
		);
		await compare('Launch, 10,000 sessions and no snapshot', apps, {rounds: 5}, (app, index) =>
			sampleLaunchWithoutSnapshot(app, huge[index]),
		);
		await compare('The same, with a snapshot', apps, {rounds: 7}, (app, index) =>
			sampleLaunch(app, screenCommand(app), 'session-', huge[index]),
		);
	},

	async open(...apps) {
		await Promise.all(apps.map(keepTmuxRunning));
		await compare('`open` to receipt', apps, {rounds: 7}, sampleOpen);
	},

	async idle(...apps) {
		const screens = await Promise.all(apps.map(app => openIdleScreen(app, 5)));
		const {shares, megabytes} = await watchIdle(screens, 65);
		printRow('Idle processor use, 5 sessions', shares, {...target, unit: '%'});
		printRow('Memory after that', megabytes, {...target, unit: 'MB'});
	},
};
