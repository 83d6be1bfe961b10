import {join} from 'node:path';
import {checkout, makeWorld} from '../support/world.js';
import {svgOf} from './svg.js';
import {tour} from './tour.js';

const [columns, rows] = [110, 24];
const app = await makeWorld({host: 'tmux'});
try {
	const screen = await app.screen({columns, rows});
	const frames = [];
	await tour(app, screen, async caption => frames.push(`${await screen.text('-e')}\n\n\u001b[0;35m ${caption}`));
	app.write(join(checkout, 'assets/pictures/screen.svg'), await svgOf(frames, columns, rows + 2));
} finally {
	await app.close();
}
