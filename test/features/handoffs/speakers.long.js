import {expect, test} from 'vitest';
import {startApp} from '../../support/app.js';
import {draftFork, tellSpeakerStory} from '../../support/speaker-story.js';

async function startAllowingBash() {
	const app = await startApp({host: 'tmux'});
	app.write(
		`${app.env.HOME}/.claude/settings.json`,
		JSON.stringify({permissions: {allow: ['Bash'], defaultMode: 'default'}}),
	);
	return app;
}

test("Claude's prompts, messages and changes are told from the user's", async () => {
	const app = await startAllowingBash();
	await tellSpeakerStory(app, {model: app.model, bash: command => ({tool: 'Bash', input: {command}}), flags: []});
});

test('a session that switches the branch and forks itself in one command is on the new branch', async () => {
	const app = await startAllowingBash();
	const command = `sleep 1; git checkout -q -b refunds; node ${app.cli} fork self --no-model --no-open`;
	app.model.on('Hand over.', {tool: 'Bash', input: {command}}, {text: 'Done.'});
	await app.start('cart', 'Hand over.');
	expect(await app.json('handoff', 'status')).toMatchObject({verdict: 'fresh', task: 'refunds', branch: 'refunds'});
});

test('a live session goes with its folder to a new branch, but not to one that lacks its commits', async () => {
	const app = await startApp({host: 'tmux'});
	await app.git('branch', 'older');
	await app.commit('tax.js', 'export {};\n');
	await app.start('cart');
	const judge = async task => app.json('handoff', 'status', (await draftFork(app, 'cart', '--task', task)).handoff.id);
	await app.git('switch', '-c', 'refunds');
	expect(await judge('on')).toMatchObject({verdict: 'fresh', branch: 'refunds'});
	await app.git('switch', 'older');
	expect(await judge('back')).toMatchObject({verdict: 'conflict', branch: 'main'});
});
