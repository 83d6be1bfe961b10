import {appendFileSync, readFileSync} from 'node:fs';
import {join} from 'node:path';
import fc from 'fast-check';
import {expect, test} from 'vitest';
import {writePrepared} from '../../../source/features/context/restore.js';
import {forgetSession, planForgetting} from '../../../source/features/forget/forget.js';
import {journalLog, journalPath, readJournal, record} from '../../../source/model/journal.js';
import {messageLog, messageLogPath, readMessages, recordMessages} from '../../../source/model/messages/message-log.js';
import {publishRequest} from '../../../source/model/requests/request.js';
import {newId} from '../../../source/system/ids.js';
import {startApp} from '../../support/app.js';
import {eventually} from '../../support/eventually.js';
import {filesHolding, storeOf} from '../../support/files.js';
import {transcript} from '../../support/transcripts.js';
import {lastWeek, makeProject} from '../recall/project.js';

const said = text => transcript(lastWeek).prompt(text).reply('Noted.');

test('a forgotten session leaves no text, is not found again, and the line of work goes on through it', async () => {
	const app = await startApp({host: 'tmux'});
	app.model.on('Plant the quince', {text: 'The quince is planted.'});
	await app.start('root', 'Never touch the orchard gate.');
	await app.json('fork', 'root', '--name', 'middle', '--no-model', '--wait');
	await app.session('middle', 'idle');
	await app.json('rename', 'middle', 'quince-work');
	const terminal = await app.attach('quince-work');
	await terminal.say('Plant the quince by the wall.');
	await app.model.received('Plant the quince');
	await app.session('quince-work', 'idle');
	await app.json('send', 'quince-work', 'The quince needs water.', '--wait');
	await app.json('send', 'root', 'Oil the hinge.', '--wait');
	await app.session('quince-work', 'idle');
	const forkFlags = ['--name', 'last', '--task', 'prune', '--goal', 'prune the quince', '--no-model', '--wait'];
	const {handoff: own} = await app.json('fork', 'quince-work', ...forkFlags);
	await app.session('last', 'idle');
	const {handoff: later} = await app.json('fork', 'last', '--task', 'later', '--no-model', '--no-open', '--wait');
	expect((await app.json('search', 'quince')).matches.length).toBeGreaterThan(0);
	appendFileSync(join(storeOf(app), 'messages.jsonl'), 'of a quince"}\n');
	await app.json('doctor', '--repair');
	expect(filesHolding(join(app.state, 'backups'), 'quince')).not.toEqual([]);

	expect(await app.refusal('forget', 'quince-work', '--yes')).toMatchObject({code: 'running'});
	await app.json('stop', 'quince-work');
	const asked = await app.forkline(['forget', 'quince-work']);
	expect(asked.stdout).toContain('Nothing was deleted.');
	expect(asked.stderr).toMatch(/deletes:[\s\S]*1 message[\s\S]*-prune\/HANDOFF.md\n.*not touch:\n.*other machines/);
	expect(asked.stderr).toMatch(/transcript\n.*\.jsonl\n.*later handoffs.*\n.*-later\/HANDOFF.md$/);
	const quoting = app.read(later.path);
	const screen = await app.screen();
	await screen.sees('last');
	await screen.press('j');
	await screen.sees('quince-work');

	expect(await app.json('forget', 'quince-work', '--yes')).toMatchObject({forgotten: true, handoffs: [{id: own.id}]});
	await screen.loses('quince');
	expect((await app.json('search', 'quince')).matches).toEqual([]);
	expect((await app.sessions()).map(({name}) => name)).toEqual(['root', 'last']);
	expect((await app.messages()).map(({text}) => text)).toEqual(['Oil the hinge.']);
	expect((await app.handoffs()).map(({state}) => state).sort()).toEqual(['consumed', 'ready']);
	const left = [app.state, join(app.project, '.forkline')].flatMap(folder => filesHolding(folder, 'quince'));
	expect(left).toEqual([join(storeOf(app), 'generations', later.id, '1/HANDOFF.md'), later.path]);
	expect(app.read(later.path)).toBe(quoting);
	expect((await app.json('doctor')).ok).toBe(true);

	const {handoff: next} = await app.json('fork', 'last', '--task', 'next', '--no-model', '--no-open', '--wait');
	expect(app.read(next.path)).toContain('> Never touch the orchard gate.');
	expect(app.read(next.path)).not.toContain('quince');
});

test('X forgets a session after one question, and its process goes on after /clear', async () => {
	const app = await startApp({host: 'tmux'});
	await app.start('first', 'Begin.', '--claude-arg=--append-system-prompt=style=quince');
	// The process keeps the last line that it was sent, and the step that a list showed in mid-turn.
	const release = app.model.hold('Plant the quince.');
	await app.json('send', 'first', '--as-user', '--wait', 'Plant the quince.');
	await eventually(async () => {
		await app.sessions();
		return filesHolding(app.state, 'Plant the quince').some(path => path.endsWith('.step'));
	});
	release();
	await app.session('first', 'idle');
	await (await app.attach('first')).say('/clear');
	const {id} = await app.session('first-2', 'idle');
	const screen = await app.screen();
	await screen.sees('first-2');
	await screen.press('l');
	await screen.loses('↰');
	await screen.press('g', 'X');
	await screen.sees('Forget first for good?');
	await screen.press('y');
	await screen.sees('Forgot the session');
	// The flag is also that of the session which goes on.
	expect(filesHolding(app.state, 'Plant the quince')).toEqual([]);
	expect(await app.sessions()).toMatchObject([{id, status: 'idle', host: 'tmux'}]);
	expect((await app.json('send', id, '--as-user', 'Still there?', '--wait')).message.state).toBe('delivered');
	expect((await app.json('send', id, 'And now?', '--wait')).message.state).toBe('delivered');
	expect(filesHolding(app.state, 'style=quince')).not.toEqual([]);
	await app.json('stop', id);
	await app.json('forget', id, '--yes');
	expect(filesHolding(app.state, 'quince')).toEqual([]);
});

test("a request that the session's killed hook left goes too, and another session's stays", async () => {
	const {project, add} = makeProject();
	const [gone, kept] = [add(newId(), said('quince')).id, add(newId(), said('pear')).id];
	publishRequest(project.store, {session: gone, id: newId(), summary: 'rm quince'}, 'rm quince');
	publishRequest(project.store, {session: kept, id: newId(), summary: 'rm pear'}, 'rm pear');
	await forgetSession(project, gone, []);
	expect(filesHolding(project.store, 'rm quince')).toEqual([]);
	expect(filesHolding(project.store, 'rm pear')).toHaveLength(2);
});

test('whatever a session has said, forgetting it changes nothing of the others, in any reader', async () => {
	const {project, add} = makeProject();
	const text = fc.string({unit: 'binary'}).map(each => `${each}{"v":`);
	await fc.assert(
		fc.asyncProperty(fc.array(fc.tuple(fc.boolean(), text), {minLength: 1, maxLength: 8}), async turns => {
			const [gone, kept] = [add(newId(), said('quince')).id, add(newId(), said('pear')).id];
			for (const [isGone, words] of turns) {
				const [session, line] = isGone ? [gone, `quince ${words}`] : [kept, words];
				record(project, {type: 'turn.ended', session, line, endedAt: 1, isSeen: false});
				const from = {name: 'someone'};
				recordMessages(project, {
					type: 'message.queued',
					message: newId(),
					to: session,
					run: newId(),
					from,
					text: line,
				});
			}
			const {[gone]: _, ...others} = readJournal(project).sessions;
			const messages = Object.values(readMessages(project).messages).filter(({to}) => to !== gone);
			await forgetSession(project, gone, []);
			expect(filesHolding(project.store, 'quince')).toEqual([]);
			expect(readJournal(project).sessions).toEqual(others);
			expect(Object.values(readMessages(project).messages)).toEqual(messages);
			expect(journalLog.audit(journalPath(project))).toMatchObject({damaged: [], unread: []});
			expect(messageLog.audit(messageLogPath(project))).toMatchObject({damaged: [], unread: []});
		}),
		{numRuns: 20},
	);
});

test("words that were prepared for a later session's compaction are forgotten too", async () => {
	const {project, add} = makeProject();
	const {id} = add(newId(), said('quince'));
	writePrepared(project, newId(), {moment: 'a compaction that was cut off', count: 1, parts: ['> quince']});
	await forgetSession(project, id, []);
	expect(filesHolding(project.store, 'quince')).toEqual([]);
});

test('a fork made after the question is not deleted unseen', async () => {
	const {project, add} = makeProject();
	const {id} = add('first', said('quince'));
	const {handoffs} = await planForgetting(project, 'first');
	const path = join(project.root, '.forkline/handoffs/x/HANDOFF.md');
	const created = {handoff: newId(), task: 'x', path, cwd: project.root, stored: true, source: id, plan: {}};
	record(project, {type: 'handoff.created', ...created});
	await expect(forgetSession(project, id, handoffs)).rejects.toThrow('has been forked since you were asked');
	expect(readJournal(project).sessions[id].name).toBe('first');
});

test('killed as it rewrites the journal, while another process appends, it loses nothing else and can be finished', async () => {
	const app = await startApp();
	await app.json('handoff', 'write', '--task', 'tax', 'Round half up.');
	const journal = join(storeOf(app), 'journal.jsonl');
	const append = fact => appendFileSync(journal, `${JSON.stringify({v: 1, at: Date.now(), ...fact})}\n`);
	const [gone, kept] = [newId(), newId()];
	append({type: 'session.created', session: gone, name: 'first', cwd: app.project, args: []});
	append({type: 'session.created', session: kept, name: 'second', cwd: app.project, args: []});
	const turn = (session, line) => append({type: 'turn.ended', session, line, endedAt: 1, isSeen: true});
	for (let count = 0; count < 3000; count++) turn(gone, 'quince');
	await app.sessions();

	// The command kills itself at its hundredth write in place.
	const killer = app.write(
		join(app.root, 'kill.cjs'),
		`const fs = require('node:fs'); const write = fs.writeSync; let count = 0;
		fs.writeSync = (...args) => (args[3] === 'latin1' && ++count === 100 ? process.kill(process.pid, 'SIGKILL') : write(...args));`,
	);
	let appended = 0;
	const whileAppending = async command => {
		const writer = setInterval(() => turn(kept, `pear ${++appended}`), 1);
		return command.finally(() => clearInterval(writer));
	};
	const env = {NODE_OPTIONS: `--require ${killer}`};
	expect((await whileAppending(app.forkline(['forget', 'first', '-y'], {env}))).signal).toBe('SIGKILL');
	expect((await app.sessions()).map(({name}) => name)).toEqual(['second']);
	const {checks} = JSON.parse((await app.forkline(['doctor', '--json'])).stdout);
	expect(checks.find(({name}) => name === 'store').status).toBe('ok');
	expect(checks.find(({name}) => name === 'forget').detail).toBe('forgetting "first" was cut off');

	await whileAppending(app.json('forget', 'first', '-y'));
	expect(filesHolding(app.state, 'quince')).toEqual([]);
	expect(readFileSync(journal, 'utf8').match(/"pear \d+"/g)).toHaveLength(appended);
	expect((await app.json('handoff', 'show', 'tax')).document).toContain('Round half up.');
});
