import {join} from 'node:path';
import {eventually} from '../support/eventually.js';
import {megabyte} from './large-transcript.js';
import {timed} from './measure.js';

/** Each Node process that loads this adds a line to the log: its processor time in ms, and its peak memory in kB. */
const probe = log => `process.on('exit', () => {
	const {userCPUTime, systemCPUTime, maxRSS} = process.resourceUsage();
	require('node:fs').appendFileSync(${JSON.stringify(log)}, (userCPUTime + systemCPUTime) / 1000 + ' ' + maxRSS + '\\n');
});`;

/** `measure` gives a step's time, and what the processes that were started with `env` took, once that many have ended. */
export function watchUsage(app) {
	const log = join(app.root, 'usage');
	const readLog = () => app.read(log).split('\n').filter(Boolean);
	async function measure(processes, step) {
		app.write(log, '');
		const time = await timed(step);
		await eventually(() => readLog().length >= processes);
		const rows = readLog().map(row => row.split(' ').map(Number));
		const processor = rows.reduce((sum, [milliseconds]) => sum + milliseconds, 0);
		return {time, processor, memory: (Math.max(...rows.map(([, kilobytes]) => kilobytes)) * 1024) / megabyte};
	}
	return {env: {NODE_OPTIONS: `--require ${app.write(join(app.root, 'probe.cjs'), probe(log))}`}, measure};
}
