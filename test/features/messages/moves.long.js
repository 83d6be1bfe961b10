import {describe, expect, test} from 'vitest';
import {hosts, startApp} from '../../support/app.js';
import {eventually} from '../../support/eventually.js';
import {arrivals} from '../../support/script.js';
import {addUserHook, blocks} from '../fork/user-hooks.js';

/** Sends a message, and returns all that the model has had once the turn is over. */
async function sendAndList(app, text) {
	await app.json('send', 'checkout', text, '--wait', '--timeout=25');
	await app.session('checkout', 'idle');
	return arrivals(await app.model.received(text));
}

const bash = (command, more) => ({tool: 'Bash', input: {command, ...more}});

describe.each(hosts)('on %s', host => {
	test("messages arrive after cd under the user's CwdChanged hook, and in a worktree", async () => {
		const app = await startApp({host});
		const setHook = addUserHook(app, 'CwdChanged');
		await app.commit('api/index.js', '\n');
		await app.start('checkout', 'Begin.', '--claude-arg=--allowedTools=Bash');
		app.model.on('Go down', bash('cd api'));
		app.model.on('Go up', bash('cd ..'));
		app.model.on('Go aside', {tool: 'EnterWorktree', input: {name: 'aside'}});
		const sent = ['Go down', 'one', 'Go up', 'two', 'Go aside', 'three'];
		const watchOwn = {hookSpecificOutput: {hookEventName: 'CwdChanged', watchPaths: [`${app.project}/cart.js`]}};
		for (const [index, text] of sent.entries()) {
			if (text === 'Go up') setHook(`echo '${JSON.stringify(watchOwn)}'`);
			expect(await sendAndList(app, index % 2 ? `number ${text}` : text)).toHaveLength(index + 1);
		}
	});
});

test.each(['←', '/bg'])('messages arrive once after %s, with one waiting at that moment', async how => {
	const app = await startApp();
	await app.start('checkout');
	const terminal = await app.attach('checkout');
	const finish = app.model.hold('long job');
	await terminal.say('long job');
	await app.model.received('long job');
	await app.json('send', 'checkout', 'the waiting one');
	await (how === '←' ? terminal.press('Left') : terminal.say(how));
	finish({text: 'Done.'});
	await eventually(async () => (await app.session('checkout')).host === 'background');
	// At /bg the old process ends before the new one reports, which fails what was still waiting.
	if (how === '/bg') await app.json('retry', (await app.messages())[0].id, '--wait');
	expect(await sendAndList(app, 'the later one')).toEqual(['the waiting one', 'the later one']);
	expect((await app.messages()).map(({state}) => state)).toEqual(['delivered', 'delivered']);
});

test('a waiting message follows a failed turn, and a blocked one holds up no other beside a dev server', async () => {
	const app = await startApp();
	const setHook = addUserHook(app, 'UserPromptSubmit');
	app.model.on('Serve', bash('sleep 500', {run_in_background: true}));
	await app.start('checkout', 'Serve', '--claude-arg=--allowedTools=Bash');
	const terminal = await app.attach('checkout');
	const finish = app.model.hold('long job');
	await terminal.say('long job');
	await app.model.received('long job');
	await app.json('send', 'checkout', 'the waiting one');
	app.model.on('the waiting one', {text: 'Noted.'});
	finish({status: 400, error: 'the quota is spent'});
	await eventually(async () => (await app.messages())[0].state === 'delivered');
	await app.session('checkout', 'idle');

	setHook(blocks['exit 2']);
	expect((await app.refusal('send', 'checkout', 'the blocked one', '--wait')).code).toBe('message-failed');
	setHook();
	app.model.on('the later one', {text: 'Noted.'});
	expect(await sendAndList(app, 'the later one')).toEqual(['the waiting one', 'the later one']);
});
