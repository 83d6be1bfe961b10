import {expect, test} from 'vitest';
import {hosts, startApp} from '../../support/app.js';
import {addCodex, codexPrompt, say} from '../../support/codex.js';
import {eventually} from '../../support/eventually.js';
import {addUserHook, blocks} from './user-hooks.js';

const draft = 'half a thought';

async function typeDraft(app, name, terminal) {
	await terminal.paste(draft);
	await terminal.sees(draft);
	await eventually(async () => (await app.forkline(['preview', name])).stdout.includes(draft));
}

test.each(hosts)('on %s, retry, archive and --stop-source keep a draft', async host => {
	const app = await startApp({host});
	const setHook = addUserHook(app, 'UserPromptSubmit');
	await app.start('checkout');
	const source = await app.attach('checkout');
	await typeDraft(app, 'checkout', source);
	setHook(blocks['continue: false']);
	await app.refusal('fork', 'checkout', '--task=refunds', '--no-model', '--stop-source', '--wait');
	setHook();
	const receiver = await app.attach('refunds');
	await typeDraft(app, 'refunds', receiver);
	const {pid} = await app.session('refunds');
	expect(await app.refusal('retry', 'refunds')).toMatchObject({code: 'has-draft'});

	await receiver.press('C-s');
	await receiver.loses(draft);
	expect(await app.refusal('retry', 'refunds')).toMatchObject({code: 'has-draft'});
	expect((await app.session('refunds')).pid).toBe(pid);
	await receiver.press('C-s');
	await receiver.sees(draft);
	await receiver.press('C-u');
	await receiver.loses(draft);
	const {handoff} = await app.json('retry', 'refunds', '--wait');
	expect(handoff).toMatchObject({state: 'consumed', sourceStop: 'left running: it has an unsent draft'});
	await app.session('checkout', 'idle');
	expect(await app.refusal('stop', 'checkout', {env: {CLAUDECODE: '1'}})).toMatchObject({code: 'has-draft'});
	await source.sees(draft);

	setHook(blocks['continue: false']);
	await app.refusal('fork', 'checkout', '--task=tax', '--no-model', '--wait');
	await typeDraft(app, 'tax', await app.attach('tax'));
	await app.json('archive', 'tax', '--force');
	expect((await app.session('tax')).status).not.toBe('ended');
});

test('--stop-source keeps a draft in Codex, and stops a Codex that has none', async () => {
	const app = await startApp({host: 'tmux'});
	const codex = await addCodex(app);
	await app.json('new', '--agent=codex', '--name=shop');
	const terminal = await codex.trustHooks('shop');
	await terminal.sees(codexPrompt);
	await say(terminal, 'Begin.');
	await codex.model.received('Begin.');
	await app.session('shop', 'idle');
	await typeDraft(app, 'shop', terminal);
	const fork = async task => {
		const {handoff} = await app.json('fork', 'shop', `--task=${task}`, '--no-model', '--stop-source', '--wait');
		return (await app.handoff(handoff.id, each => /^(left|stopped)/.test(each.sourceStop))).sourceStop;
	};
	expect(await fork('one')).toBe('left running: it has an unsent draft');
	await terminal.press('C-u');
	await terminal.loses(draft);
	expect(await fork('two')).toBe('stopped');
});
