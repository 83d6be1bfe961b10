import {appendFileSync, readFileSync, writeFileSync} from 'node:fs';
import {join} from 'node:path';
import fc from 'fast-check';
import {expect, test} from 'vitest';
import {handoffState} from '../../source/model/handoffs/handoff.js';
import {applyFact, emptyJournal, journalLog} from '../../source/model/journal.js';
import {liveConversation} from '../../source/model/sessions/session.js';
import {scratchFolder} from '../support/scratch.js';

const ids = prefix => fc.nat(3).map(index => `${prefix}${index}`);
const [session, run, handoff] = [ids('session'), ids('runners'), ids('handoff')];
const process = fc.nat(2).map(pid => ({pid: pid + 1, started: 's'}));
const of = (type, fields) => fc.record({type: fc.constant(type), ...fields});
const text = fc.constantFrom('a', '修复', '{"v":1,"at":1,"type":"x"}\n');
const facts = fc.array(
	fc.oneof(
		of('session.created', {session, name: text, cwd: text, args: fc.constant([]), handoff}),
		of('session.renamed', {session, name: text}),
		of('run.started', {session, run, launcher: process}),
		of('run.bound', {session, run, process, hooked: fc.boolean(), conversation: fc.record({id: ids('c')})}),
		of('run.ended', {session, run, by: fc.constantFrom('user', 'lost')}),
		of('handoff.created', {handoff, task: text, path: text, cwd: text, stored: fc.boolean(), plan: fc.constant({})}),
		of('handoff.delivered', {handoff, session}),
		of('handoff.seen', {handoff, session, place: fc.record({run, offset: fc.nat(), since: fc.nat()})}),
		of('handoff.blocked', {handoff, session, reason: text, isKept: fc.boolean()}),
		of('handoff.failed', {handoff, reason: text}),
		of('handoff.archived', {handoff, archived: fc.boolean()}),
	),
	{maxLength: 40, size: 'max'},
);

const lineOf = fact => `${JSON.stringify({v: 1, at: 1, ...fact})}\n`;

function fold(all) {
	const journal = emptyJournal();
	for (const fact of all) applyFact(journal, {...fact, at: 1});
	return journal;
}

test('whatever the facts, each run has one session, and "delivered" needs a receipt', () => {
	fc.assert(
		fc.property(facts, all => {
			const journal = fold(all);
			const running = Object.values(journal.sessions).filter(each => each.run);
			expect(Object.entries(journal.runs).sort()).toEqual(running.map(each => [each.run.id, each.id]).sort());
			for (const each of Object.values(journal.sessions))
				expect([each, ...running]).toContain(liveConversation(journal, each));
			for (const {id, receipts} of Object.values(journal.handoffs)) {
				const since = all.slice(all.findIndex(fact => fact.type === 'handoff.created' && fact.handoff === id));
				const seen = since
					.filter(fact => fact.type === 'handoff.delivered' && fact.handoff === id)
					.map(fact => fact.session);
				expect(new Set(Object.keys(receipts))).toEqual(new Set(seen));
			}
		}),
	);
});

test('reading as the file grows, byte by byte or at once, gives the same fold', () => {
	const folder = scratchFolder();
	let serial = 0;
	fc.assert(
		fc.property(facts, fc.integer({min: 1, max: 400}), (all, step) => {
			const path = join(folder, String(serial++));
			const bytes = Buffer.from(all.map(lineOf).join(''));
			for (let offset = 0; offset < bytes.length; offset += step) {
				appendFileSync(path, bytes.subarray(offset, offset + step));
				journalLog.read(path);
			}
			expect(journalLog.read(path)).toMatchObject({state: fold(all), damaged: [], lines: all.length});
		}),
		{numRuns: 60},
	);
});

test('a line torn anywhere costs that record alone, and is reported', () => {
	const path = join(scratchFolder(), 'journal');
	fc.assert(
		fc.property(
			facts.filter(all => all.length > 0),
			fc.nat(),
			fc.nat(),
			(all, which, where) => {
				const torn = which % all.length;
				const lines = all.map(fact => Buffer.from(lineOf(fact)));
				lines[torn] = lines[torn].subarray(0, 1 + (where % (lines[torn].length - 2)));
				writeFileSync(path, Buffer.concat(lines));
				const {state, damaged} = journalLog.audit(path);
				expect(state).toEqual(fold(all.toSpliced(torn, 1)));
				expect(damaged).toEqual([torn + 1]);
			},
		),
	);
});

test('the recent part of a long journal is current, and has the sources of what it holds', () => {
	const path = join(scratchFolder(), 'journal');
	const id = index => `s${String(index).padStart(7, '0')}`;
	const created = index => ({
		type: 'session.created',
		session: id(index),
		name: 'old',
		cwd: '/',
		args: [],
		source: index === 999 ? {session: id(0), via: 'clear'} : undefined,
	});
	writeFileSync(path, Array.from({length: 1000}, (_, index) => lineOf(created(index))).join(''));
	journalLog.read(path);
	appendFileSync(path, lineOf({type: 'session.renamed', session: id(999), name: 'new'}));
	const {sessions} = journalLog.readRecent(path).state;
	expect([Object.keys(sessions).length, sessions[id(0)].name, sessions[id(999)].name]).toEqual([201, 'old', 'new']);
	expect(journalLog.read(path).state.sessions).toMatchObject(sessions);
});

test('with no snapshot, the recent part comes from the end of the journal, and holds no made-up name', () => {
	const path = join(scratchFolder(), 'journal');
	const id = index => `s${String(index).padStart(7, '0')}`;
	const bound = {run: 'runners0', process: {pid: 1, started: 's'}, conversation: {id: 'c'}, hooked: true, cwd: '/'};
	const all = [
		...Array.from({length: 20_000}, (_, index) => ({
			type: 'session.created',
			session: id(index),
			name: `修复 ${index}`,
			cwd: '/',
			args: [],
		})),
		{type: 'run.bound', session: id(0), ...bound},
		...Array.from({length: 2000}, (_, tokens) => ({type: 'session.measured', session: id(19_999), tokens})),
	];
	writeFileSync(path, all.map(lineOf).join(''));
	const {sessions} = journalLog.readRecent(path).state;
	expect(Object.keys(sessions).length).toBeLessThan(5000);
	expect([sessions[id(0)], sessions[id(19_999)].context.tokens]).toEqual([undefined, 1999]);
	expect(journalLog.read(path).state.sessions).toMatchObject(sessions);
});

test('a record of a newer format is refused, and the file is untouched', () => {
	const path = join(scratchFolder(), 'journal');
	writeFileSync(path, '{"v":2,"at":1,"type":"session.created"}\n');
	expect(() => journalLog.read(path)).toThrow(/format 2/);
	expect(readFileSync(path, 'utf8')).toBe('{"v":2,"at":1,"type":"session.created"}\n');
});

test("a handoff's state follows from its two facts", () => {
	expect([
		handoffState(false, false),
		handoffState(true, false),
		handoffState(true, true),
		handoffState(false, true),
	]).toEqual(['pending', 'ready', 'consumed', 'missing']);
});

test('a journal that was read stays as it was, whatever is recorded and read later', () => {
	const folder = scratchFolder();
	let serial = 0;
	fc.assert(
		fc.property(facts, all => {
			const path = join(folder, `${serial++}.jsonl`);
			const readings = all.map(fact => {
				appendFileSync(path, lineOf(fact));
				return journalLog.read(path).state;
			});
			expect(readings).toEqual(all.map((_, index) => fold(all.slice(0, index + 1))));
		}),
		{numRuns: 50},
	);
});
