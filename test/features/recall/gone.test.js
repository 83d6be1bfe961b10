import {rmSync} from 'node:fs';
import {expect, test} from 'vitest';
import {transcript} from '../../support/transcripts.js';
import {lastWeek, makeProject} from './project.js';

test('a search says how many conversations it could not look through', async () => {
	const {add, search} = makeProject();
	const [first, second, third] = ['first', 'second', 'third'].map(name =>
		add(name, transcript(lastWeek).prompt('Plant the quince.')),
	);
	expect((await search('quince')).warnings).toEqual([]);
	for (const {path} of [first, second]) rmSync(path);
	const {matches, warnings} = await search('quince');
	expect(matches.map(({session}) => session)).toEqual([third.id]);
	expect(warnings).toEqual([expect.stringMatching(/^2 conversations could not be searched: /)]);
	expect((await search('quince', {line: third.id})).warnings).toEqual([]);
});
