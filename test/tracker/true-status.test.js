import {mkdirSync} from 'node:fs';
import {join} from 'node:path';
import {expect, onTestFinished, test, vi} from 'vitest';
import {read as readCodex} from '../../source/agents/codex/screen.js';
import {read as readGemini} from '../../source/agents/gemini/screen.js';
import {readJournal, record} from '../../source/model/journal.js';
import {watchOtherProjects} from '../../source/screen/project/other-projects.js';
import {openProject} from '../../source/store/project.js';
import {thisProcess} from '../../source/system/process.js';
import {settleRuns} from '../../source/tracker/runs.js';
import {wasCutOff} from '../../source/tracker/views.js';
import {startApp} from '../support/app.js';
import {eventually} from '../support/eventually.js';
import {storeOf} from '../support/files.js';
import {drawFrame, stateWith, typed} from '../support/reducer.jsx';
import {scratchFolder} from '../support/scratch.js';
import {aSession} from '../support/views.js';

const bound = {run: {bound: true}};
const rule = '─'.repeat(40);
const codexPrompt = draft => `${rule}\n› ${draft}\n${rule}\n  GPT-5.5 default · ~/shop\n`;
const floating = `  Worked for <1s •   Delete this session?\n${' '.repeat(19)}› 1. No, keep it\n${' '.repeat(21)}2. Yes\n\n${' '.repeat(21)}enter select · esc back\n`;

test.each([
	[true, '  A title that no list has?\n› 1. Yes\n  2. No\n  enter select · esc back\n'],
	[true, '› Begin.\n  Session status\n  ←/→ tabs · c copy all · esc close\n'],
	[true, '  › 11s ago  Untitled\n enter resume   ^a archive   esc exit\n ^o comfy   ^t preview\n'],
	[true, floating + codexPrompt('Ask Codex')],
	[false, codexPrompt('1. press enter to confirm')],
	[false, `${codexPrompt('Ask Codex')}  esc again to edit previous message\n`],
	[false, `• It says:\n  › 1. Yes\n  enter select · esc back\n  Worked for 1s\n${codexPrompt('Ask Codex')}`],
])('a Codex screen is a dialog: %s, for %j', (isDialog, screen) => {
	expect(readCodex(screen, bound)?.kind === 'dialog').toBe(isDialog);
});

const geminiPrompt = draft => `▄▄▄▄\n > ${draft}\n▀▀▀▀\n`;
const geminiFooter = ' workspace (/directory)    branch\n ~/shop    main\n';

test.each([
	[true, `${geminiPrompt('Begin.')}╭──╮\n│ A notice with no choice │\n╰──╯\n`],
	[true, `${geminiPrompt('/resume')} Chat Sessions\n Navigate: ↑/↓   Resume: Enter\n ❯ #1 │ 3\n ▼\n`],
	[false, `╭──╮\n│ ● 1. Yes │\n╰──╯\n${geminiPrompt('a draft')}${geminiFooter}`],
	[false, geminiPrompt('a draft\n   press Enter to go on') + geminiFooter],
])('a Gemini screen is a dialog: %s, for %j', (isDialog, screen) => {
	expect(readGemini(screen, bound)?.kind === 'dialog').toBe(isDialog);
});

test.each([['codex'], ['gemini'], [undefined]])(
	'a cut-off %s session ends when its conversation is deleted',
	async agent => {
		const project = {root: scratchFolder(), store: scratchFolder()};
		vi.stubEnv('CLAUDE_CONFIG_DIR', project.root);
		onTestFinished(() => vi.unstubAllEnvs());
		for (const [session, transcript] of [
			['kept0000', import.meta.filename],
			['deleted0', join(project.root, 'gone')],
		]) {
			const run = {session, run: session};
			const address = agent ? {host: 'tmux', socket: 'none', pane: '%1'} : {host: 'background', job: session};
			record(
				project,
				{type: 'session.created', session, name: session, cwd: project.root, args: [], agent},
				{
					type: 'run.bound',
					...run,
					process: {pid: 1, started: 'gone.1'},
					conversation: {id: session, transcript},
					hooked: true,
					address,
				},
				{type: 'session.prompted', session},
			);
		}
		await settleRuns(project);
		expect(Object.values(readJournal(project).sessions).filter(wasCutOff)).toMatchObject([{id: 'kept0000'}]);
	},
);

test("a session that was stopped or deleted with Claude's own commands has ended", async () => {
	const app = await startApp({host: 'background'});
	app.model.on('Finish.', {text: 'result: it is finished'});
	const job = async (name, prompt) => (await app.start(name, prompt)).claudeSessionId.slice(0, 8);
	await app.run('claude', ['stop', await job('stopped')]);
	await app.run('claude', ['stop', await job('finished', 'Finish.')]);
	await app.run('claude', ['rm', await job('deleted')]);
	const ended = {status: 'ended', cutOff: false};
	expect(await app.sessions()).toMatchObject([ended, ended, ended]);
	await app.json('resume', '--all');
	expect(await app.sessions()).toMatchObject([ended, ended, ended]);
});

test('the very first screen learns of a later project, whose folder may come long before its name', async () => {
	vi.stubEnv('FORKLINE_HOME', join(scratchFolder(), 'state'));
	let found = [];
	const stop = watchOtherProjects('none', projects => {
		found = projects;
	});
	onTestFinished(() => {
		stop();
		vi.unstubAllEnvs();
	});
	const start = project =>
		record(project, {
			type: 'run.bound',
			session: 'session0',
			run: 'runners0',
			process: thisProcess(),
			conversation: {id: 'c'},
			hooked: true,
			cwd: project.root,
		});
	const [slow, quick] = [openProject(scratchFolder()), openProject(scratchFolder())];
	mkdirSync(slow.store, {recursive: true});
	start(quick);
	await eventually(() => found.length === 1);
	start(slow);
	await eventually(() => found.length === 2);
	expect(found.map(({project}) => project.root)).toEqual([quick.root, slow.root]);
});

test.each([
	[{host: null}, 'in the terminal that you'],
	[{computer: 'birch'}, 'on the computer birch'],
])('the screen offers no attach to a session with %j', (more, place) => {
	const state = stateWith({sessions: [aSession('checkout', {status: 'waiting', waitingFor: 'permission', ...more})]});
	expect(drawFrame(state)).not.toMatch(/attach/i);
	for (const key of '\rc') {
		const after = typed(state, key);
		expect(after.intents).toEqual([]);
		expect(after.state.notice.text).toContain(place);
	}
});

test('a plain Claude gets true advice before and after setup, and a name from its prompt at once', async () => {
	const app = await startApp({host: 'tmux'});
	app.model.on('Migrate', {tool: 'Bash', input: {command: 'touch orders.sql'}});
	const startPlain = async prompt =>
		(await app.terminal(['claude', '--permission-mode', 'manual', prompt])).sees('Do you want');
	const advise = async (command, ...more) => (await app.refusal(command, 'migrate-the-users', ...more)).hint;
	await startPlain('Migrate the users');
	await app.session('migrate-the-users', 'waiting');
	expect(await advise('send', 'Hello.')).toContain('forkline setup');

	await app.json('setup');
	for (const hint of [await advise('attach'), await advise('answer'), await advise('send', 'Hello.')]) {
		expect(hint).toContain('the terminal that you started it in');
		expect(hint).not.toMatch(/setup|forkline attach/);
	}
	// No command lists it, as when only a status line or another project's screen tells of it.
	await startPlain('Migrate the orders');
	expect(app.read(join(storeOf(app), 'journal.jsonl'))).toContain('"migrate-the-orders"');
});
