import {spawn} from 'node:child_process';
import {once} from 'node:events';
import {writeFileSync} from 'node:fs';
import {join} from 'node:path';
import {setImmediate} from 'node:timers/promises';
import {expect, test} from 'vitest';
import {tryLock, withLock} from '../../source/system/lock.js';
import {findProcess, startTimeByPs} from '../../source/system/process.js';
import {scratchFolder} from '../support/scratch.js';

test('one holder at a time', async () => {
	const folder = scratchFolder();
	let total = 0;
	const add = async () => {
		const before = total;
		await setImmediate();
		total = before + 1;
	};
	await Promise.all(Array.from({length: 30}, () => withLock(folder, add)));
	expect(total).toBe(30);
});

test('a killed holder cannot keep the lock, nor can a later process with its pid', async () => {
	const folder = scratchFolder();
	const holder = spawn('sleep', ['600']);
	const {pid, started} = findProcess(holder.pid);
	writeFileSync(join(folder, `${pid}_${started}_ticket`), '');
	writeFileSync(join(folder, `${process.pid}_before-the-reboot_ticket`), '');
	expect(tryLock(folder)).toBeUndefined();
	expect(startTimeByPs(pid)).toMatch(/\d{4}$/);
	holder.kill('SIGKILL');
	await once(holder, 'exit');
	expect(tryLock(folder)).toBeTypeOf('function');
	expect(startTimeByPs(pid)).toBeUndefined();
});
