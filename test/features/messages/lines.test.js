import {expect, test} from 'vitest';
import {startApp} from '../../support/app.js';
import {occurrences} from '../../support/context.js';
import {eventually} from '../../support/eventually.js';

const question = 'Should I use a temporary folder or a mutex?';
const say = (app, text, ...flags) => app.json('send', 'cart', '--as-user', ...flags, '--', text);
const listStates = async app =>
	(await app.messages()).map(({text, state, paused}) => [text, paused ? 'paused' : state]);
const statesBecome = (app, states) =>
	eventually(
		async () => JSON.stringify(await listStates(app)) === JSON.stringify(states),
		async () => JSON.stringify(await app.messages()),
	);

test("a question stays until it is answered, and the answer is the user's own prompt", async () => {
	const app = await startApp({host: 'tmux'});
	app.model.on('Mend the race.', {text: question});
	await app.start('cart', 'Mend the race.');
	const screen = await app.screen();
	await screen.sees(/cart +asked you +Should I use/, '1 asked you');
	await screen.type('t');
	await screen.sees('Turn 1');
	await screen.press('Escape');
	await screen.sees('reply');
	expect(await app.session('cart')).toMatchObject({asks: question, takesLines: true});

	await screen.type('m');
	await screen.sees('Message to cart');
	await screen.type('A mutex, in @car');
	await screen.sees('❯ cart.js');
	await screen.type('\t\r');
	const {last} = await app.model.received('A mutex, in @cart.js');
	expect(last).not.toMatch(/NOT USER INPUT|Forkline message|plugin sent/);
	await screen.sees('Message to cart: delivered', /cart +done/);
	expect((await app.session('cart')).asks).toBeNull();
	expect((await app.json('handoff', 'draft', 'cart')).document).toMatch(
		/From the user.*mutex\?.*> A mutex, in @cart\.js/s,
	);
});

test('lines go one to a turn, in an order that can be changed, and pause at a question', async () => {
	const app = await startApp({host: 'tmux'});
	await app.start('cart');
	const release = app.model.hold('Work long.');
	await say(app, 'Work long.', '--wait');
	for (const text of ['First.', 'Second.', 'Third.', 'Fourth.']) await say(app, text);
	app.model.on('Second, edited.', {text: question});
	const screen = await app.screen();
	await screen.sees('4 queued');
	async function change(keys, outcome) {
		await screen.type(keys);
		await screen.sees(outcome);
	}
	await change('M2e\u007f, edited.\r', '2. Second, edited.');
	await change('M2K', '1. Second, edited.');
	await change('M3x', '3. Fourth.');
	release();
	await screen.sees('2 paused', 'ended on a question');
	await say(app, 'A mutex.', '--wait');
	const {all} = await app.model.received('Fourth.');
	expect(all).toMatch(/Second, edited\..*mutex\?.*A mutex\..*Done\..*First\..*Done\..*Fourth\./s);
	expect(['First.', 'Third.'].map(text => occurrences(all, text))).toEqual([1, 0]);
});

test('no line runs as a command or disturbs a draft, and a failed or interrupted turn pauses the rest', async () => {
	const app = await startApp({host: 'tmux'});
	const {id} = await app.start('cart');
	const terminal = await app.attach('cart');
	await terminal.type('half a thought');
	await terminal.sees('half a thought');
	const texts = ['/clear', '!touch ran', 'exit'];
	for (const text of texts) {
		await say(app, text, '--wait');
		await app.model.received(text);
	}
	await app.session(id, 'idle');
	await terminal.sees(/❯.half a thought/);
	expect(await app.git('status', '--porcelain')).toBe('');

	const fail = app.model.hold('Fail.');
	await say(app, 'Fail.', '--wait');
	await say(app, 'Hang.');
	const {message} = await say(app, 'Last.');
	app.model.hold('Hang.');
	fail({status: 400, error: 'no'});
	const done = [...texts, 'Fail.'].map(text => [text, 'delivered']);
	await statesBecome(app, [...done, ['Hang.', 'paused'], ['Last.', 'paused']]);
	await app.json('retry', (await app.messages()).at(-2).id, '--wait');
	await terminal.press('Escape');
	await eventually(async () => (await app.messages()).at(-1).reason?.includes('interrupted'));
	expect((await app.refusal('send', 'cart', '--as-user', 'Go on.')).code).toBe('no-lines');
	app.model.on('half a thought', {text: 'Done.'});
	await terminal.press('Enter');
	await eventually(async () => (await app.messages()).find(({id}) => id === message.id).state === 'delivered');
});

test("a line arrives though a slow hook of the user's hears of the mod's order too", async () => {
	const app = await startApp({host: 'tmux'});
	const hooks = {FileChanged: [{hooks: [{type: 'command', command: 'sleep 1'}]}]};
	app.write(`${app.env.HOME}/.claude/settings.json`, JSON.stringify({hooks}));
	await app.start('cart');
	await say(app, 'Go on.', '--wait');
	expect(await listStates(app)).toEqual([['Go on.', 'delivered']]);
});
