#!/usr/bin/env node
import {errorCode} from './errors.js';
import {attempt} from './store/files.js';
import {usePluginHomes} from './store/home.js';
import {isRuntimeBehind} from './store/runtime.js';

for (const stream of [process.stdout, process.stderr]) {
	stream.on('error', error => process.exit(errorCode(error) === 'EPIPE' ? process.exitCode : 1));
}

// A write past a file size limit is to fail like one on a full disk, and not to kill the process.
process.on('SIGXFSZ', () => undefined);

const args = process.argv.slice(2);
try {
	usePluginHomes();
	if (isRuntimeBehind()) attempt((await import('./claude/plugin.js')).installPlugin);
	if (args.length === 0 && process.stdin.isTTY && process.stdout.isTTY && process.env.TERM !== 'dumb') {
		await (await import('./ui/screen.js')).showScreen();
	} else {
		await (await import('./commands/program.js')).runProgram(args);
	}
} catch (error) {
	(await import('./commands/output.js')).printError(error);
}
