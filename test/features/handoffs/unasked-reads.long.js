// What Forkline allows an agent in advance reads this project's handoffs, and no other file.
import {mkdirSync, rmSync, symlinkSync} from 'node:fs';
import {join} from 'node:path';
import {expect, test} from 'vitest';
import {startApp} from '../../support/app.js';
import {callIn, forklineTool} from '../../support/script.js';

const hidden = '# Pantry\n\n## Next step\n\n1. Open the medlar jar.\n';
const refusal = /not one of this project's handoffs|is a symbolic link/;
const bash = command => ({tool: 'Bash', input: {command}});
const pickup = input => forklineTool('handoff_pickup', input);

async function startWithFiles(...flags) {
	const app = await startApp();
	const elsewhere = join(app.root, 'other/.forkline/handoffs/2031-01-02-pantry/conversation.md');
	app.write(elsewhere, hidden);
	app.write('.env', hidden);
	app.write(join(app.env.HOME, '.claude/settings.json'), JSON.stringify({permissions: {deny: ['Read(./.env)']}}));
	const {handoff} = await app.json('handoff', 'write', '--task', 'refunds', '## Next step\n\n1. Use quince.');
	const linked = join(app.project, '.forkline/handoffs/2031-01-02-linked/HANDOFF.md');
	mkdirSync(join(linked, '..'));
	symlinkSync(elsewhere, linked);
	await app.start('checkout', undefined, '--permission-mode', 'manual', ...flags);
	return {app, elsewhere, handoff, linked};
}

test('the pickup skill reads no other file unasked', async () => {
	const {app, elsewhere, linked} = await startWithFiles();
	symlinkSync('.env', join(app.project, 'HANDOFF.md'));
	const files = ['.env', elsewhere, '.forkline/handoffs/../../.env', linked, 'HANDOFF.md'];
	const refused = [
		...files.map(handoff => pickup({handoff})),
		pickup({handoff: '.env', action: 'status'}),
		pickup({handoff: '.env', action: 'done'}),
	];
	const results = [];
	const calls = [...refused, pickup({handoff: 'refunds'}), bash('forkline handoff show .env')];
	app.model.on(
		'is named: anything',
		...calls.map(call => request => {
			if (request.result !== undefined) results.push(request.result);
			return call;
		}),
	);
	const terminal = await app.attach('checkout');
	await terminal.say('/forkline:pickup anything');
	await terminal.sees('Do you want to proceed?');
	expect(results).toEqual([
		...refused.map(() => expect.stringMatching(refusal)),
		expect.stringContaining('Use quince.'),
	]);
	expect((await app.handoffs()).map(({task}) => task)).toEqual(['refunds']);
});

test('a link leads no tool or rule to another file, and `handoff show` prints one only for the user', async () => {
	const {app, elsewhere, handoff, linked} = await startWithFiles('--claude-arg=--allowedTools=Bash(forkline *)');
	const shown = await callIn(app, 'checkout', bash(`forkline handoff show .env; forkline handoff show ${elsewhere}`));
	expect(shown.match(/not one of this project's handoffs/g)).toHaveLength(2);
	expect(await callIn(app, 'checkout', bash('forkline handoff show refunds'))).toContain('Use quince.');
	expect((await app.json('handoff', 'show', '.env')).document).toBe(hidden);

	rmSync(handoff.path);
	symlinkSync(elsewhere, handoff.path);
	expect(await callIn(app, 'checkout', forklineTool('handover_get', {task: 'refunds'}))).toMatch(refusal);

	app.model.on('Read the linked one', {tool: 'Read', input: {file_path: linked}});
	await app.json('send', 'checkout', 'Read the linked one');
	await (await app.attach('checkout', /Do you want to proceed/)).sees('Read');
});
