import {setTimeout} from 'node:timers/promises';
import {startForge} from '../support/forge.js';
import {ensureProgram} from '../support/programs.js';
import {makeWorld} from '../support/world.js';
import {workFromTheScreen} from './day.js';
import {tour} from './tour.js';

const banner =
	'Forkline demo: real Claude Code, tmux and git in a scratch project. The model and GitHub are scripted; no account is used.';
const watched = process.stdout.isTTY;
const readingTime = 2500;

ensureProgram('tmux');
ensureProgram('gh');
console.log(banner);
async function show(caption, screen) {
	if (!watched) return console.log(`\n${caption}\n\n${await screen.text()}`);
	console.clear();
	console.log(`${banner}\n\n${caption}\n\n${await screen.text('-e')}\u001b[0m`);
	await setTimeout(readingTime);
}

async function play(part) {
	const app = await makeWorld({host: 'tmux'});
	const stop = () => app.close().finally(() => process.exit(130));
	const endings = [];
	process.once('SIGINT', stop);
	try {
		await part(app, ending => endings.push(ending));
		console.log(`\nThe scripted model answered ${app.model.requests.length} requests. The scratch project is removed.`);
	} finally {
		process.off('SIGINT', stop);
		for (const end of endings) end();
		await app.close();
	}
}

await play(async app => {
	const screen = await app.screen({columns: Math.min(100, process.stdout.columns || 100), rows: 20});
	await tour(app, screen, caption => show(caption, screen));
});
await play(async (app, onEnd) => workFromTheScreen(app, await startForge(app, onEnd), show));
