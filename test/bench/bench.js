// npm run bench -- [--against DIR] [MEASURE...], where DIR is another built checkout.
// It runs on Linux alone: ccmanager's binary is for Linux, and processor time is read from /proc.
import {parseArgs} from 'node:util';
import {checkout, makeWorld} from '../support/world.js';
import {findCli, refuse} from './arguments.js';
import {attentionTargets} from './attention.js';
import {againstBuild} from './builds.js';
import {compactionTargets} from './compaction.js';
import {dayTargets} from './day.js';
import {monthsTargets} from './months.js';
import {readerTargets} from './reader.js';
import {printHeading} from './report.js';
import {shareTargets} from './shares.js';
import {againstTargets} from './targets.js';

const {values, positionals} = parseArgs({options: {against: {type: 'string'}}, allowPositionals: true});
const measures = values.against
	? againstBuild
	: {
			...againstTargets,
			...attentionTargets,
			...compactionTargets,
			...readerTargets,
			...dayTargets,
			...shareTargets,
			...monthsTargets,
		};
const clis = [checkout, values.against].filter(Boolean).map(findCli);
const known = Object.keys(measures);
const chosen = positionals.length > 0 ? positionals : known;
for (const name of chosen) {
	if (!known.includes(name)) refuse(`there is no measure "${name}"`, `choose from ${known.join(', ')}`);
}

printHeading();
for (const name of chosen) {
	const apps = await Promise.all(clis.map(cli => makeWorld({host: 'tmux', cli})));
	try {
		await measures[name](...apps);
	} finally {
		await Promise.all(apps.map(app => app.close()));
	}
}
