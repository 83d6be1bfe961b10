import type {Command} from 'commander';
import {examine} from '../actions/doctor.js';
import {print} from './output.js';
import {table} from './table.js';

export function define(command: Command): void {
	command.description('check Claude Code, tmux, git, the settings and the store').action(async () => {
		const checks = await examine();
		const ok = checks.every(check => check.status !== 'problem');
		if (!ok) process.exitCode = 1;
		const rows = checks.flatMap(({name, status, detail, hint}) => [
			[name, status, detail],
			...(hint ? [['', '', `hint: ${hint}`]] : []),
		]);
		await print({ok, checks}, () => table(rows));
	});
}
