import type {Command} from 'commander';
import {examine} from '../features/doctor/doctor.js';
import {print} from './shared/output.js';
import {table} from './shared/table.js';

export function define(command: Command): void {
	command
		.description('check Claude Code, tmux, git, the settings and the store')
		.option('--repair', 'mend what can be mended, after a backup')
		.action(async ({repair = false}: {repair?: boolean}) => {
			const {checks, backup} = await examine(repair);
			const ok = checks.every(check => check.status !== 'problem');
			if (!ok) process.exitCode = 1;
			const rows = checks.flatMap(({name, status, detail, hint, repaired}) => [
				[name, repaired ? 'repaired' : status, detail],
				...(hint && !repaired ? [['', '', `hint: ${hint}`]] : []),
			]);
			const offer =
				!repair && checks.some(check => check.repairable)
					? ['Run `forkline doctor --repair` to mend this, after a backup.']
					: [];
			await print({ok, checks, backup}, () => [
				...table(rows),
				...offer,
				...(backup ? [`The backup is in ${backup}`] : []),
			]);
		});
}
