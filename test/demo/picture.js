// Makes the README's animation and the stills of docs/start.md from the real screen.
import {join} from 'node:path';
import {checkout, makeWorld} from '../support/world.js';
import {drawSvg} from './svg.js';
import {tour} from './tour.js';

const columns = 120;
const rows = 28;
const captionRows = 2;

const app = await makeWorld({host: 'tmux'});
const savePicture = (name, svg) => app.write(join(checkout, 'assets/pictures', `${name}.svg`), svg);
try {
	const screen = await app.screen({columns, rows});
	const frames = [];
	await tour(app, screen, async (caption, {still, reply} = {}) => {
		// The preview can lag behind the status, and still show Claude in its turn.
		if (reply) await screen.sees(new RegExp(`Preview.*${reply}`, 's'));
		await screen.loses('esc to interrupt');
		const capture = await screen.text('-e');
		frames.push(`${capture}\n\n\u001b[0;35m ${caption}`);
		if (still) savePicture(still, await drawSvg([capture], columns, rows));
	});
	savePicture('screen', await drawSvg(frames, columns, rows + captionRows));
} finally {
	await app.close();
}
