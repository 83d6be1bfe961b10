import type {Command} from 'commander';
import {type CheckResult, examine, examineTrial} from '../features/doctor/doctor.js';
import {print} from './shared/output.js';
import {table} from './shared/table.js';

function checkRows({name, status, detail, hint, repaired}: CheckResult): string[][] {
	if (repaired) return [[name, 'repaired', detail]];
	const row = [name, status, detail];
	return hint ? [row, ['', '', `hint: ${hint}`]] : [row];
}

async function doctor({repair = false, deep = false}: {repair?: boolean; deep?: boolean}): Promise<void> {
	const {checks, backup} = await examine(repair);
	if (deep) checks.push(...(await examineTrial()));
	const ok = checks.every(check => check.status !== 'problem');
	if (!ok) process.exitCode = 1;
	const lines = [...table(checks.flatMap(checkRows))];
	const offersRepair = !repair && checks.some(check => check.repairable);
	if (offersRepair) lines.push('Run `forkline doctor --repair` to mend this, after a backup.');
	if (backup) lines.push(`The backup is in ${backup}`);
	await print({ok, checks, backup}, () => lines);
}

export function define(command: Command): void {
	command
		.description('check the agents, tmux, git, the settings and the store')
		.option('--repair', 'mend what can be mended, after a backup')
		.option('--deep', 'also start a throw-away session, with no model turn, and check its hooks and status')
		.action(doctor);
}
