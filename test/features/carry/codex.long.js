// Codex on either side of a link.
import {existsSync} from 'node:fs';
import {join} from 'node:path';
import {expect, test} from 'vitest';
import {startApp} from '../../support/app.js';
import {firstRequestOn} from '../../support/carry.js';
import {addCodex, answerHookReview, row, shellCall, usageLimit} from '../../support/codex.js';
import {eventually} from '../../support/eventually.js';
import {connect, startFar} from '../../support/far.js';
import {look} from '../../support/far-screen.js';
import {arrivals, firstLineMark, pathInFirstLine, sampleDocument, scribeMark} from '../../support/script.js';

const rule = 'Never round a refund up.';

async function startPair(options) {
	const near = await startApp({host: 'tmux'});
	const far = await startFar(near, 'box', {folder: 'store'});
	const codex = await addCodex(far, options);
	codex.model.on(scribeMark, {text: sampleDocument});
	codex.model.on(firstLineMark, ({all}) => shellCall(`cat '${pathInFirstLine(all)}'; touch written`));
	await connect(near, far, 'box');
	await near.json('machine', 'add', 'box', 'box', '--path', far.project);
	return {near, far, codex};
}

async function trustHooksFromAfar(near, address) {
	const terminal = await near.attach(address, 'Hooks need review');
	await answerHookReview(terminal);
	await terminal.close();
}

const farRow = (near, name, test) =>
	eventually(
		async () => (await near.json('list', '--all-machines')).sessions.find(each => each.name === name && test(each)),
		async () => `${name} with ${test} in ${JSON.stringify(await near.json('list', '--all-machines'))}`,
	);

test('a far Codex is started, read, messaged, resumed and fetched by its scribe', async () => {
	const {near, far, codex} = await startPair();
	codex.model.on(rule, ({last}) => (last.includes(scribeMark) ? undefined : {text: 'The walrus agrees.'}));
	const started = await near.forkline(['new', '--machine=box', '--agent=codex', '--name=tax', rule]);
	expect(started.stdout).toMatch(/box:tax.*review of Forkline's hooks/s);
	await farRow(near, 'tax', ({status}) => status === 'waiting');
	await trustHooksFromAfar(near, 'box:tax');
	expect(await farRow(near, 'tax', ({unread}) => unread)).toMatchObject({
		machine: 'box',
		agent: 'codex',
		activity: 'The walrus agrees.',
	});
	expect((await near.forkline(['read', 'box:tax'])).stdout).toContain('The walrus agrees.');
	const {message} = await near.json('send', 'box:tax', 'Mind the $(tax).', '--wait');
	expect(message).toMatchObject({state: 'delivered', hookOnly: false, machine: 'box'});
	expect(arrivals(await codex.model.received('Mind the'))).toEqual(['Mind the $(tax).']);
	const {pid} = await far.session('tax', 'idle');

	process.kill(pid, 'SIGKILL');
	await farRow(near, 'tax', ({cutOff}) => cutOff);
	expect((await near.forkline(['resume', '--all'])).stderr).toContain('`forkline resume --all --machine box`');
	expect(await near.json('resume', '--all', '--machine=box')).toMatchObject({
		sessions: [{name: 'tax', machine: 'box'}],
		starts: [{state: 'up'}],
	});
	for (const world of [near, far]) expect((await world.forkline(['doctor'])).stdout).not.toMatch(/warning|problem/);

	const back = await near.json('fork', 'box:tax', '--task=vat', '--machine=here', '--wait');
	expect(back.session).toMatchObject({machine: null, agent: 'claude', claudeArgs: [], source: {machine: 'box'}});
	expect(near.read(back.handoff.path)).toMatch(/floats drifted.*Never round|Never round.*floats drifted/s);
	expect(near.read(back.handoff.path)).not.toContain('> [Forkline message');
	expect((await firstRequestOn(near, back.handoff.path)).all).toMatch(/verdict.*\bfresh\b/i);
	expect((await near.json('search', '--line=vat', 'walrus')).matches).toMatchObject([{text: 'The walrus agrees.'}]);
});

test('a Codex receiver there is no freer than its source here', async () => {
	const {near, far, codex} = await startPair({settings: ['sandbox_mode = "danger-full-access"']});
	const own = await addCodex(near, {settings: ['sandbox_mode = "read-only"']});
	own.model.on(rule, {text: 'The walrus agrees.'});
	own.model.on(scribeMark, {text: sampleDocument});
	await near.json('new', '--agent=codex', '--name=cart', rule);
	await (await own.trustHooks('cart')).close();
	await own.model.received(rule);
	await near.session('cart', 'idle');

	const fork = ['fork', 'cart', '--machine=box', '--agent=codex', '--task=strict'];
	const {handoff} = await near.json(...fork);
	await near.handoff(handoff.id, ({sentTo}) => sentTo.session);
	await row(far, 'strict', ({waitingFor}) => waitingFor?.includes('hooks'));
	const late = await near.refusal('retry', 'strict', '--wait', '--timeout=8');
	expect(late).toMatchObject({message: expect.stringContaining('hooks'), hint: expect.stringContaining('attach box:')});
	await trustHooksFromAfar(near, 'box:strict');
	const {session} = await near.json('retry', 'strict', '--wait');
	const read = await codex.model.received(({result}) => result?.includes(rule));
	expect(read.all).toMatch(/verdict.*\bfresh\b/i);
	expect(read.all).toContain(`where the project was at "${near.project}"`);
	expect(read.result).toContain('Read-only file system');
	expect(existsSync(join(session.cwd, 'written'))).toBe(false);
	expect(await far.session('strict', 'idle')).toMatchObject({permissionMode: 'read-only on-request user'});

	// In its sandbox, it reaches what was said on the other machine.
	const [, search] = /`(forkline search --line \w+) WORDS`/.exec(read.all);
	codex.model.on('Look back', shellCall(`${search} walrus`, {login: false, yield_time_ms: 30_000}));
	await near.json('send', 'box:strict', 'Look back', '--wait');
	const found = await codex.model.received(({all, result}) => all.includes('Look back') && result !== undefined);
	expect(found.result).toContain('The walrus agrees.');

	const other = await near.json('open', 'box:strict', '--agent=claude', '--name=other', '--wait');
	expect(other.session).toMatchObject({machine: 'box', agent: 'claude', claudeArgs: [], cwd: session.cwd});
	const observed = await row(far, 'other', ({status, permissionMode}) => status === 'idle' && permissionMode);
	expect(observed.permissionMode).not.toContain('read-only');
});

test('from the screen, a session that is out of quota goes on in a Codex there', async () => {
	const {near, codex} = await startPair();
	await addCodex(near);
	near.model.on(rule, {status: 400, error: 'Your credit balance is too low to access the Anthropic API.'});
	await near.start('cart', rule);
	const screen = await near.screen({columns: 120, rows: 36});
	await screen.sees(/cart +failed +Usage limit: f forks to codex/);
	await screen.loses('Connecting');
	await look(screen);
	await screen.type('f');
	await screen.sees('draft it with no model');
	await look(screen);
	await screen.sees(/Agent +codex/);
	await screen.type('\t\t\t\t\t\t\t ');
	await screen.sees('‹ box ›');
	await screen.type('\r');
	await screen.sees(/└─. box:cart\S* +needs you/, /Branch +cart, clean/);
	await look(screen);
	await screen.type('\r');
	await screen.sees('Hooks need review', 'Back to Forkline');
	await answerHookReview(screen);
	await codex.model.received(({result}) => result?.includes(rule));
	await screen.press('F12');
	await screen.sees('┌ Sessions', /Handoff +delivered/);
	await look(screen);

	codex.model.on('Go on', usageLimit);
	await screen.type('mGo on\r');
	await screen.sees(/box:cart\S* +failed +Usage limit: f forks to claude/);
	await look(screen);
	await screen.type('f');
	await screen.sees('draft it with no model', /Agent +claude/);
	await screen.type('\r');
	await screen.sees(/Forked box:cart\S* into box:/, /Handoff +delivered/);
	await look(screen);
});
