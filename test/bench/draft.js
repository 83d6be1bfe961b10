import {appendFileSync, statSync} from 'node:fs';
import {join} from 'node:path';
import {transcript} from '../support/transcripts.js';
import {makeWorld} from '../support/world.js';
import {inTurn, machine, median, timed} from './measure.js';

const megabyte = 1_000_000;

/** Turns with ever new commands and files, and a 12 MB line in every 50 MB. */
function grow(path, megabytes) {
	for (let turn = 0, size = 0, huge = 0; size < megabytes * megabyte; turn++) {
		const lines = transcript();
		for (let step = 0; step < 50; step++) {
			lines.prompt(`Step ${turn}.${step}`).bash(`npm test -- case-${turn}-${step}`, 'a line of output\n'.repeat(200));
			lines.tool('Edit', {file_path: `/shop/${turn}/${step}.js`}).reply('Some words. '.repeat(40));
		}
		if (size >= huge * 50 * megabyte) lines.bash(`cat dump-${huge++}`, 'a long line '.repeat(megabyte));
		appendFileSync(path, lines.text());
		size = statSync(path).size;
	}
	return path;
}

const app = await makeWorld();
try {
	const probe = app.write(
		join(app.root, 'probe.cjs'),
		"process.on('exit', () => console.error(process.resourceUsage().maxRSS));",
	);
	const sizes = [50, 150, 500];
	const peaks = sizes.map(() => 0);
	const sides = sizes.map((size, index) => {
		const path = grow(join(app.root, `${size}.jsonl`), size);
		return () =>
			timed(async () => {
				const {stderr} = await app.run(process.execPath, [
					'--require',
					probe,
					app.cli,
					'handoff',
					'draft',
					'--transcript',
					path,
				]);
				peaks[index] = Math.max(peaks[index], (Number(stderr) * 1024) / megabyte);
			});
	});
	const times = (await inTurn(3, ...sides)).map(median);
	console.log(`${machine()}\n\n| Transcript | Time | Per MB | Peak memory |\n|---|---|---|---|`);
	for (const [index, size] of sizes.entries()) {
		console.log(
			`| ${size} MB | ${(times[index] / 1000).toFixed(2)} s | ${(times[index] / size).toFixed(1)} ms | ${Math.round(peaks[index])} MB |`,
		);
	}
} finally {
	await app.close();
}
