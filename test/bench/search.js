// Times `forkline search` against ripgrep. The one argument is the size of the transcripts, in MB.
import assert from 'node:assert/strict';
import {statSync} from 'node:fs';
import {join} from 'node:path';
import {execa} from 'execa';
import {filesUnder} from '../support/files.js';
import {ensureProgram, which} from '../support/programs.js';
import {sampleDocument} from '../support/script.js';
import {makeWorld} from '../support/world.js';
import {inTurn, machine, median, timed} from './measure.js';
import {rareWord, writeCorpus} from './search-corpus.js';

const megabyte = 1_000_000;
const size = Number(process.argv[2] ?? 1000);

const queries = [
	['A rare word', rareWord.toLowerCase(), true],
	['A common word', 'session', true],
	['An absent word', 'reinstation', false],
	['An absent word of three letters', 'qzj', false],
];

ensureProgram('rg', 'ripgrep');
const ripgrep = which('rg');
const app = await makeWorld();
try {
	const folder = join(app.env.HOME, '.claude/projects', app.project.replace(/[^A-Za-z0-9]/g, '-'));
	const files = writeCorpus(app, folder, size * megabyte);
	for (const task of ['refunds', 'tax', 'docs']) await app.json('handoff', 'write', '--task', task, sampleDocument);
	const probe = app.write(
		join(app.root, 'probe.cjs'),
		"process.on('exit', () => console.error('peak', process.resourceUsage().maxRSS));",
	);

	async function measurePeak(word) {
		const {stderr} = await app.run(process.execPath, ['--require', probe, app.cli, 'search', word]);
		return Math.round((Number(/peak (\d+)/.exec(stderr)[1]) * 1024) / megabyte);
	}

	let firstPeak;
	const first = await timed(async () => {
		firstPeak = await measurePeak('reinstation');
	});
	// As in daily use, `list` has saved the code cache, and the new files are on the disk.
	await app.json('list');
	await execa('sync');
	const indexes = filesUnder(app.state).filter(path => path.endsWith('.index'));
	const indexSize = indexes.reduce((sum, path) => sum + statSync(path).size, 0);
	const [version] = (await execa(ripgrep, ['--version'])).stdout.split('\n');
	console.log(`${machine()}, ${version}\n${size} MB in ${files} transcripts`);
	console.log(`First search: ${(first / 1000).toFixed(1)} s, ${firstPeak} MB of memory`);
	console.log(`Index: ${Math.round(indexSize / megabyte)} MB\n`);
	console.log('| Search | Forkline | `rg -i` | Ratio | Peak memory | Met |\n| --- | --- | --- | --- | --- | --- |');

	for (const [name, word, isThere] of queries) {
		assert.equal((await app.json('search', word)).matches.length > 0, isThere, name);
		const sides = [
			() => timed(() => app.forkline(['search', word])),
			// Counting spares ripgrep the cost of printing long lines.
			() => timed(() => app.run(ripgrep, ['-i', '-c', word, folder], {reject: false})),
		];
		const [ours, theirs] = (await inTurn(7, ...sides)).map(median);
		const peak = await measurePeak(word);
		const figures = [`${Math.round(ours)} ms`, `${Math.round(theirs)} ms`, (ours / theirs).toFixed(2), `${peak} MB`];
		console.log(`| ${[name, ...figures, ours <= theirs && peak < 150 ? 'yes' : 'no'].join(' | ')} |`);
	}
} finally {
	await app.close();
}
