import {setTimeout} from 'node:timers/promises';
import {ensureProgram} from '../support/programs.js';
import {makeWorld} from '../support/world.js';
import {tour} from './tour.js';

const banner =
	'Forkline demo: real Claude Code, tmux and git in a scratch project. The model is scripted; no account is used.';
const watched = process.stdout.isTTY;
const readingTime = 2500;

ensureProgram('tmux');
console.log(banner);
const app = await makeWorld({host: 'tmux'});
process.once('SIGINT', () => app.close().finally(() => process.exit(130)));
try {
	const screen = await app.screen({columns: Math.min(100, process.stdout.columns || 100), rows: 20});
	await tour(app, screen, async caption => {
		if (!watched) return console.log(`\n${caption}\n\n${await screen.text()}`);
		console.clear();
		console.log(`${banner}\n\n${caption}\n\n${await screen.text('-e')}\u001b[0m`);
		await setTimeout(readingTime);
	});
	console.log(`\nThe scripted model answered ${app.model.requests.length} requests. The scratch project is removed.`);
} finally {
	await app.close();
}
