// Made-up transcripts in the proportions of real ones: mostly tool output, then replies and commands.
import {randomUUID} from 'node:crypto';
import {readdirSync, readFileSync, utimesSync} from 'node:fs';
import {join} from 'node:path';
import {transcript} from '../support/transcripts.js';
import {checkout} from '../support/world.js';

export const rareWord = 'Quetzalcoatl';

const day = 24 * 60 * 60 * 1000;

/** All the files of one kind in some folders, as one text. */
function gather(folders, ending) {
	const paths = folders.flatMap(folder =>
		readdirSync(join(checkout, folder), {recursive: true}).map(name => join(checkout, folder, name)),
	);
	const chosen = paths.filter(path => path.endsWith(ending)).sort();
	return chosen.map(path => readFileSync(path, 'utf8')).join('\n');
}

/** The same numbers at each run. */
function makeRandom() {
	let state = 1;
	return below => {
		state = (state * 48_271) % 2_147_483_647;
		return state % below;
	};
}

/** Writes transcripts of 0.2 to 4 MB over 30 days, the oldest with the rare word. Returns how many it wrote. */
export function writeCorpus(app, folder, bytes) {
	const random = makeRandom();
	const prose = gather(['docs'], '.md');
	const code = gather(['source', 'node_modules/@types/node'], '.ts');
	const piece = (text, longest) => {
		const start = random(text.length - longest);
		return `${text.slice(start, start + random(longest))} ${random(2 ** 30).toString(16)}`;
	};
	const result = output => ({cwd: app.project, uuid: randomUUID(), toolUseResult: {stdout: output}});

	function addTurn(lines) {
		lines.prompt(piece(prose, 600), {cwd: app.project});
		for (let step = 0; step < 4; step++) {
			const file = piece(code, 9000);
			const output = piece(code, 4000);
			lines.reply(piece(prose, 1200), {cwd: app.project, uuid: randomUUID()});
			lines.tool('Read', {file_path: `/shop/${random(5000)}.ts`}, file, result(file));
			lines.tool('Bash', {command: `npm test -- case-${random(1e6)}`}, output, {
				...result(output),
				failed: random(5) === 0,
			});
		}
	}

	let files = 0;
	for (let written = 0; written < bytes; files++) {
		const start = Date.now() - 31 * day + Math.floor((30 * day * written) / bytes);
		const lines = transcript(start);
		const turns = 3 + random(60);
		for (let turn = 0; turn < turns; turn++) addTurn(lines);
		if (files === 0) lines.reply(`We named the module ${rareWord}.`);
		const text = lines.text();
		const path = app.write(join(folder, `${randomUUID()}.jsonl`), text);
		const end = new Date(start + (turns * 21 + 1) * 1000);
		utimesSync(path, end, end);
		written += Buffer.byteLength(text);
	}
	return files;
}
