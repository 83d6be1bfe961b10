import {expect, test} from 'vitest';
import {startGitea} from '../../support/git-server.js';
import {sampleDocument} from '../../support/script.js';
import {shareThereAndBack} from '../../support/share-story.js';
import {startSshRemote, startTeam} from '../../support/team.js';

test('work goes to a teammate and back over sshd', async () => {
	await shareThereAndBack(await startTeam(startSshRemote));
});

test('on Gitea, work goes there and back, twenty shares at once all arrive, and a reader opens one with no receipt', async () => {
	const team = await startTeam(startGitea);
	await shareThereAndBack(team);
	const {ada, join} = team;
	const tasks = Array.from({length: 20}, (_, index) => `task-${index}`);
	for (const task of tasks) await ada.json('handoff', 'write', `--task=${task}`, sampleDocument);
	await Promise.all(tasks.map(task => ada.json('share', task, '--remote=origin', '--yes')));
	const cy = await join('Cy');
	const {handoffs} = await cy.json('handoffs', '--remote=origin');
	expect(handoffs.map(({task}) => task).sort()).toEqual(tasks.toSorted());
	const {stdout, stderr} = await cy.forkline(['open', 'task-7', '--remote=origin', '--yes', '--wait']);
	expect([stdout, stderr]).toEqual([
		expect.stringContaining('first line delivered'),
		expect.stringContaining('Ada will not know that you took it'),
	]);
});
