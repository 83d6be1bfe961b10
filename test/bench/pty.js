import {execFileSync, spawn} from 'node:child_process';
import {once} from 'node:events';
import {readFileSync} from 'node:fs';
import {stripVTControlCharacters} from 'node:util';

/** Runs a program on a pseudo-terminal of util-linux's `script`, so that output is seen the moment it is written. */
export function onTerminal(app, argv, cwd = app.project) {
	const words = Object.fromEntries(argv.map((word, index) => [`WORD${index}`, word]));
	const line = `stty cols 120 rows 40; exec ${Object.keys(words)
		.map(name => `"$${name}"`)
		.join(' ')}`;
	const child = spawn('script', ['-qfc', line, '/dev/null'], {cwd, env: {...app.env, ...words, SHELL: '/bin/sh'}});
	let output = '';
	const readPid = () => Number.parseInt(execFileSync('pgrep', ['-P', String(child.pid)], {encoding: 'utf8'}), 10);
	child.stdout.setEncoding('utf8').on('data', chunk => {
		output = (output + chunk).slice(-100_000);
	});
	return {
		pid: readPid,
		async shows(text, limit = 30_000) {
			const holds = shown => (typeof text === 'string' ? shown.includes(text) : text.test(shown));
			while (!holds(stripVTControlCharacters(output)))
				await once(child.stdout, 'data', {signal: AbortSignal.timeout(limit)}).catch(() => {
					throw new Error(`never showed "${text}": ${stripVTControlCharacters(output).slice(-700)}`);
				});
		},
		type(keys) {
			output = '';
			child.stdin.write(keys);
		},
		async close() {
			process.kill(readPid(), 'SIGKILL');
			await once(child, 'exit');
		},
	};
}

export const readMegabytes = pid =>
	Number(/VmRSS:\s+(\d+)/.exec(readFileSync(`/proc/${pid}/status`, 'utf8'))[1]) / 1024;

/** Seconds of processor time of a process, and of the children that it has waited for. */
export function readProcessorSeconds(pid) {
	const fields = readFileSync(`/proc/${pid}/stat`, 'utf8').split(') ').at(-1).split(' ');
	return fields.slice(11, 15).reduce((sum, ticks) => sum + Number(ticks), 0) / 100;
}
