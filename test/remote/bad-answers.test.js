import {mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync} from 'node:fs';
import {join} from 'node:path';
import {fileURLToPath} from 'node:url';
import fc from 'fast-check';
import {quote} from 'shell-quote';
import {expect, onTestFinished, test, vi} from 'vitest';
import {readLastKnown, saveLastKnown} from '../../source/features/overview/last-known.js';
import {trimOverview} from '../../source/features/overview/overview.js';
import {runStep} from '../../source/hints.js';
import {splitLines} from '../../source/remote/protocol.js';
import {checkRemote, line, screenRow, text} from '../../source/remote/schemas.js';
import {ownIdentity} from '../../source/store/machines.js';
import {writeWhole} from '../../source/system/files.js';
import {eventually} from '../support/eventually.js';
import {openApi, useEnvironment} from '../support/far-api.js';
import {aSession} from '../support/views.js';

const machine = {name: 'box', destination: 'box', path: '/shop', id: 'boxboxid'};
const hour = 3_600_000;

const opened = (changes = {}) => ({
	result: {
		protocol: 2,
		version: '0.0.0',
		root: '/shop',
		machine: {id: machine.id, label: 'b'},
		now: Date.now(),
		...changes,
	},
});
const overviewOf = sessions => ({sessions, handoffs: [], messages: [], folders: {}, agents: []});
const session = changes => aSession('sessiona', {interrupted: false, cutOff: false, ...changes});

function scriptFar(first = {}) {
	const root = mkdtempSync('/tmp/fl-');
	onTestFinished(() => rmSync(root, {recursive: true}));
	const program = quote([process.execPath, fileURLToPath(new URL('scripted-far.cjs', import.meta.url))]);
	mkdirSync(join(root, 'bin'));
	writeFileSync(join(root, 'bin/ssh'), `#!/bin/sh\n[ "$1" = -G ] || exec ${program} "$@"\n`, {mode: 0o755});
	useEnvironment({PATH: join(root, 'bin'), HOME: root, FAR_PLAN: join(root, 'plan')});
	// The far side reads the plan for each request, also for a stop that nobody waits for, so it must always be whole.
	const plan = replies => writeWhole(join(root, 'plan'), JSON.stringify({open: opened(), ...replies}));
	plan(first);
	return {root, plan, api: openApi(machine), asked: () => readFileSync(join(root, 'plan.asked'), 'utf8')};
}

test('what a far side sends is made safe, put on this clock, and refused where it does not fit', async () => {
	const now = Date.now();
	const {api, plan, asked} = scriptFar({open: opened({now: now + hour}), noise: '{"id":1,"result":1}\nHello'});
	await api.connect();
	const {failure, ...older} = session({
		name: 'a\u001b]52;c;eA==\u0007\u202eb\nc',
		machine: 'other',
		agentLacks: ['flight', 'scribe'],
		createdAt: now + hour,
		changedAt: 1e300,
		newer: true,
	});
	plan({overview: {result: overviewOf([older])}});
	const [checked] = (await api.overview()).sessions;
	expect(checked).toMatchObject({name: 'a�]52;c;eA==��b↵c', machine: 'box', agentLacks: ['scribe'], failure: null});
	expect(checked).not.toHaveProperty('newer');
	expect(Math.abs(checked.createdAt - now)).toBeLessThan(hour / 10);
	expect(checked.changedAt).toBeLessThan(now + hour / 10);

	for (const sessions of [[session({id: '../../up'})], [session({status: 'fine'})], Array(20_001).fill(0), 'none']) {
		plan({overview: {result: overviewOf(sessions)}});
		await expect(api.overview()).rejects.toThrow('the answer of box cannot be read');
	}

	plan({
		captureScreen: {result: ['\u001b[31mred\u001b[2J']},
		stop: {error: {code: 'ended', message: 'it has\u009b ended', hint: [runStep('resume', {session: 'a'})]}},
		seen: {error: {code: 'untrusted', message: '', hint: ['run `rm x`']}},
		hide: {error: {code: 7}},
	});
	expect(await api.call('captureScreen', {session: 'a'})).toEqual(['\u001b[31mred�[2J\u001b[0m']);
	const error = await api.call('stop', {session: 'a'}).catch(thrown => thrown);
	expect([error.code, error.message, error.hint]).toEqual([
		'ended',
		'on box, it has� ended',
		'run `forkline resume box:a`',
	]);
	await expect(api.call('seen', {session: 'a'})).rejects.toHaveProperty('hint', 'on box: run `rm x`');
	await expect(api.call('hide', {session: 'a'})).rejects.toThrow('cannot be read');

	plan({openShell: {result: {program: 'touch', args: []}}, shellTicket: {result: 'x; touch y'}});
	await expect(api.call('openShell', {})).rejects.toThrow('cannot be asked of another machine');
	await expect(api.openTerminal('shellTicket', {session: 'a'})).rejects.toThrow('cannot be read');
	expect(asked()).not.toMatch(/openShell/);
});

test('what a far side tells during a call is checked too, and a call that cannot be followed is stopped', async () => {
	const remark = ['a\u001b[2J, so ', runStep('stop', {session: 'a'})];
	const {api, plan, asked} = scriptFar({captureScreen: {events: [{remark}, {progress: 'b\u0007'}], result: []}});
	const told = [];
	const tell = given => told.push(String(given));
	await api.call('captureScreen', {session: 'a'}, {onRemark: tell, onProgress: tell});
	expect(told).toEqual(['a�[2J, so run `forkline stop box:a`', 'b�']);

	for (const events of [[{piece: 'unasked'}], [{remark: [{operation: 'x; rm y', input: {}}]}]]) {
		plan({captureScreen: {events, more: true}});
		await expect(api.call('captureScreen', {session: 'a'})).rejects.toThrow('cannot be read');
	}
	await eventually(() => asked().match(/"method":"stop"/g)?.length === 2);
});

test('a far side is told when an agent is the one who asks', async () => {
	const {api, asked} = scriptFar();
	vi.stubEnv('CLAUDECODE', '1');
	await api.connect();
	expect(JSON.parse(asked().split('\n')[0])).toMatchObject({method: 'open', caller: {isAgent: true}});
});

test('a link that floods, never ends a line or falls silent is ended', async () => {
	const {api, plan, asked} = scriptFar();
	for (const [replies, cause] of [
		[{overview: {raw: 'x'.repeat(1024), times: 17 * 1024}}, 'a line that is too long'],
		[{overview: {raw: '{"id":99}\n', times: 20_000}}, 'too much that was not asked for'],
		[{noise: 'Hello\n'.repeat(20_000)}, 'its shell prints without end'],
	]) {
		plan(replies);
		await expect(api.overview()).rejects.toThrow(cause);
	}

	plan({});
	vi.useFakeTimers({toFake: ['setInterval', 'clearInterval']});
	onTestFinished(() => vi.useRealTimers());
	const hung = api.call('seen', {session: 'a'});
	await eventually(() => asked().includes('"seen"'));
	vi.advanceTimersByTime(30_000);
	await expect(hung).rejects.toThrow('the link to box was lost: it gave no answer for 30 s');
});

test('another version, another machine and each failure of ssh are named', async () => {
	const {api, plan} = scriptFar();
	const unknown = {overview: {error: {code: 'not-understood', message: '', hint: ''}}};
	const failing = (complaint, exitCode = 255) => ({greeting: '', open: undefined, complaint, exitCode});
	for (const [replies, code, words] of [
		[{open: {result: {protocol: 3, version: '3.0.0'}}}, 'far-version', 'upgrade Forkline on this machine'],
		[{open: {result: {protocol: 1, version: '0.0'}}}, 'far-version', 'forkline.tgz` on box'],
		[{open: opened({version: '0.0'}), ...unknown}, 'far-version', 'forkline.tgz` on box'],
		[failing("error: unknown command 'serve'", 2), 'far-version', 'is older than this one'],
		[{open: opened({machine: {id: 'anotherm', label: ''}})}, 'machine-changed', 'machine add box box'],
		[{open: opened({machine: await ownIdentity()})}, 'same-machine', 'is this machine'],
		[{open: opened({root: null})}, 'far-project-missing', '--path'],
		[failing('me@box: Permission denied (password).'), 'needs-sign-in', 'in a terminal'],
		[failing('No route\u001b to host'), 'unreachable', 'No route� to host'],
	]) {
		plan(replies);
		const error = await api.overview().catch(thrown => thrown);
		expect([error.code, `${error.message} ${error.hint}`]).toEqual([code, expect.stringContaining(words)]);
		api.close();
	}
});

test('the last known state is kept, and checked again if another build wrote it', async () => {
	const project = {store: scriptFar().root};
	const path = join(project.store, 'machines/boxboxid.json');
	const overview = overviewOf([session()]);
	expect(await readLastKnown(project, machine)).toBeUndefined();
	saveLastKnown(project, machine, overview, 5);
	expect(await readLastKnown(project, machine)).toEqual({overview, at: 5});
	expect(await readLastKnown(project, {...machine, path: '/moved'})).toBeUndefined();
	const stored = JSON.parse(readFileSync(path, 'utf8'));
	writeFileSync(path, JSON.stringify({...stored, build: 'older'}));
	expect(await readLastKnown(project, machine)).toMatchObject({overview: {listingFailure: null}, at: 5});
	for (const damaged of ['{', 'null', JSON.stringify({...stored, v: 2})]) {
		writeFileSync(path, damaged);
		expect(await readLastKnown(project, machine)).toBeUndefined();
	}
});

test('a watch leaves out what has long been over, and keeps what runs or wants the user, with its sources', () => {
	const sessions = Array.from({length: 1000}, (_, index) => session({id: `s${index}`, status: 'ended'}));
	Object.assign(sessions[5], {status: 'idle', source: {session: 's2', via: 'handoff'}});
	Object.assign(sessions[7], {unread: true});
	const kept = trimOverview(overviewOf(sessions)).sessions.map(({id}) => id);
	expect(kept).toEqual(['s2', 's5', 's7', ...sessions.slice(-200).map(({id}) => id)]);
});

test('no far text can control a terminal', () => {
	const unit = fc.constantFrom(...'\u001b[]0;m\u0007\r\n\t\u009b\u202e\u2066\u2028aé');
	fc.assert(
		fc.property(fc.string({unit, size: 'medium'}), given => {
			const check = schema => checkRemote(schema, given, {name: 'box', skew: 0}).data;
			const rest = [
				check(line),
				check(text).replace(/\r?\n|\t|\r$/g, ''),
				check(screenRow).replace(/\u001b\[[\d;]*m/g, ''),
			];
			expect(rest.join('')).not.toMatch(/[\p{Cc}\u202e\u2066\u2028]/u);
		}),
	);
});

test('lines are the same however their bytes arrive', () => {
	const lines = fc.array(fc.string({unit: 'grapheme'}).filter(each => !each.includes('\n')));
	fc.assert(
		fc.property(lines, fc.integer({min: 1, max: 20}), (sent, step) => {
			const got = [];
			const take = splitLines({longest: () => 1000, onLine: each => got.push(each), onTooLong: expect.unreachable});
			const bytes = Buffer.from(sent.map(each => `${each}\n`).join(''));
			for (let start = 0; start < bytes.length; start += step) take(bytes.subarray(start, start + step));
			expect(got).toEqual(sent);
		}),
	);
});
