import {readdirSync, readFileSync, writeFileSync} from 'node:fs';
import {join} from 'node:path';
import {expect, onTestFinished, test, vi} from 'vitest';
import {readChoices, rememberChoices} from '../../source/store/form-choices.js';
import {addProject} from '../../source/store/project.js';
import {scratchFolder} from '../support/scratch.js';

function addScratchProject() {
	vi.stubEnv('FORKLINE_HOME', scratchFolder());
	onTestFinished(() => vi.unstubAllEnvs());
	return addProject(scratchFolder());
}

test('choices add up, a damaged file counts as none, and a newer one is left alone', async () => {
	const project = addScratchProject();
	const path = join(project.store, 'choices.json');
	writeFileSync(path, '{"v": 1, "choi');
	expect(readChoices(project)).toEqual({});
	await Promise.all([rememberChoices(project, {source: 'stop'}), rememberChoices(project, {receiver: 'keep'})]);
	expect(readChoices(project)).toEqual({source: 'stop', receiver: 'keep'});

	const newer = '{"v": 2, "choices": {"source": "stop"}}';
	writeFileSync(path, newer);
	await rememberChoices(project, {receiver: 'keep'});
	expect([readChoices(project), readFileSync(path, 'utf8')]).toEqual([{}, newer]);
});

test('adding a project writes nothing in it, and a path that is no folder is refused', () => {
	const {root} = addScratchProject();
	expect(readdirSync(root)).toEqual([]);
	writeFileSync(join(root, 'file'), '');
	expect(() => addProject(join(root, 'file'))).toThrow('is a file');
	expect(() => addProject(join(root, 'gone'))).toThrow('there is no folder');
});
