import type {Command} from 'commander';
import {type CheckResult, examine, examineTrial} from '../features/doctor/doctor.js';
import {markDown} from '../system/computer.js';
import {joinSplitStores} from './shared/misplaced.js';
import {print} from './shared/output.js';
import {table} from './shared/table.js';

function checkRows({name, status, detail, hint, repaired}: CheckResult): string[][] {
	if (repaired) return [[name, 'repaired', detail]];
	const row = [name, status, detail];
	return hint ? [row, ['', '', `hint: ${hint}`]] : [row];
}

async function doctor({
	repair = false,
	deep = false,
	down,
}: {
	repair?: boolean;
	deep?: boolean;
	down?: string;
}): Promise<void> {
	if (down !== undefined) markDown(down);
	await joinSplitStores();
	const {checks, backup} = await examine(repair);
	if (deep) checks.push(...(await examineTrial()));
	const ok = checks.every(check => check.status !== 'problem');
	if (!ok) process.exitCode = 1;
	const lines = [...table(checks.flatMap(checkRows))];
	const offersRepair = !repair && checks.some(check => check.repairable);
	if (offersRepair) lines.push('Run `forkline doctor --repair` to mend this, after a backup.');
	if (down !== undefined) lines.push(`The processes of ${down} count as ended, until Forkline runs there again.`);
	if (backup) lines.push(`The backup is in ${backup}`);
	await print({ok, checks, backup}, () => lines);
}

export function define(command: Command): void {
	command
		.description('check the agents, tmux, git, the settings and the store')
		.option('--repair', 'mend what can be mended, after a backup')
		.option('--deep', 'also start a throw-away session, with no model turn, and check its hooks and status')
		.option(
			'--down <computer>',
			'say that another computer with this home folder is down, which frees its sessions and locks',
		)
		.action(doctor);
}
