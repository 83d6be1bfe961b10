import {expect, test} from 'vitest';
import {mergeStore} from '../../source/features/project/merge-stores.js';
import {changeMachines, readMachines} from '../../source/store/machines.js';
import {scratchFolder} from '../support/scratch.js';

const machine = (name, id) => ({name, destination: name, path: '/shop', id});

async function projectWith(...machines) {
	const project = {root: scratchFolder(), store: scratchFolder()};
	await changeMachines(project, () => machines);
	return project;
}

test('a machine that was added after a move is still there after the repair, and none is there twice', async () => {
	const old = await projectWith(machine('box', 'aaaaaaaa'));
	const since = await projectWith(machine('big', 'aaaaaaaa'), machine('lab', 'bbbbbbbb'));
	mergeStore(since.store, old.store);
	expect(readMachines(old)).toEqual([machine('box', 'aaaaaaaa'), machine('lab', 'bbbbbbbb')]);
});
