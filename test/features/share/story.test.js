import {join} from 'node:path';
import {expect, test} from 'vitest';
import {startApp} from '../../support/app.js';
import {readWords, rules, shareThereAndBack} from '../../support/share-story.js';
import {startTeam} from '../../support/team.js';
import {checkout} from '../../support/world.js';

test("work goes to a teammate and back through git's own server, with each one's words under their name", async () => {
	await shareThereAndBack(await startTeam());
});

test('a file of format 1 opens whole', async () => {
	const app = await startApp({host: 'tmux', git: false});
	const env = {GIT_AUTHOR_DATE: '2026-01-01T00:00:00Z', GIT_COMMITTER_DATE: '2026-01-01T00:00:00Z'};
	await app.git('init');
	await app.run('git', ['commit', '--allow-empty', '-m', 'Begin'], {env});
	const {handoff, session} = await app.json('open', join(checkout, 'test/features/share/format-1.forkline'), '--yes');
	expect(['cart.js', 'refund.js'].map(name => app.read(join(session.cwd, name))).join('')).toMatch(
		/total = 1.*refund = 2/s,
	);
	expect(readWords(app.read(handoff.path))).toEqual({'From the teammate "Ada"': [rules.ada, 'Add refunds']});
	expect(app.read(handoff.conversation)).toContain('> Done.');
});

test('a receiver who keeps no conversations is not pointed at one', async () => {
	const {ada, join: joinTeam} = await startTeam();
	await ada.start('cart', rules.ada);
	const file = join(ada.root, 'cart.forkline');
	await ada.json('share', 'cart', '--no-model', '--with-conversation', '--file', file, '--yes');
	const bob = await joinTeam('Bob');
	await bob.json('config', 'set', 'keepConversation', 'false');
	const {handoff} = await bob.json('open', file, '--yes');
	expect(handoff.conversation).toBeNull();
	expect(bob.read(handoff.path)).toContain('The conversation is not kept with this copy');
});
