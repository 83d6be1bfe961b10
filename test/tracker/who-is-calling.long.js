import {existsSync, mkdirSync, symlinkSync} from 'node:fs';
import {join} from 'node:path';
import {expect, onTestFinished, test, vi} from 'vitest';
import {startApp} from '../support/app.js';
import {eventually} from '../support/eventually.js';
import {sampleDocument} from '../support/script.js';
import {partOf} from '../support/speaker-story.js';

/** A world in which a command passes on notes, so that the document shows whose they were taken for. */
async function startProbing() {
	const app = await startApp({host: 'tmux'});
	const file = app.write(join(app.root, 'document.md'), sampleDocument);
	await app.json('config', 'set', 'agents', JSON.stringify({script: ['sh', '{prompt}']}));
	return {
		app,
		bare: `env -i HOME=${app.env.HOME} PATH=${app.env.PATH}`,
		probe: task => `node ${app.cli} handoff write --task=${task} --notes=Hurry. --file=${file}`,
		/** Starts a session whose agent is a shell script, which stays alive. */
		startSession(name, lines, options = {}) {
			const script = app.write(join(app.root, `${name}.sh`), [...lines, 'exec sleep 300'].join('\n'));
			return app.json('new', '--agent=script', `--name=${name}`, script, options);
		},
		async whose(task) {
			const {path, source} = await eventually(async () =>
				(await app.handoffs()).find(each => each.task === task && existsSync(each.path)),
			);
			if (partOf(app.read(path), 'From the user').includes('Hurry.')) return 'user';
			expect(partOf(app.read(path), 'From an agent')).toContain('Hurry.');
			return (await app.sessions()).find(({id}) => id === source)?.name ?? 'an agent';
		},
	};
}

test('a session is known however its command hides', async () => {
	const {app, bare, probe, startSession, whose} = await startProbing();
	const orphan = (wrap, task) =>
		`(${wrap} sh -c 'while [ ! -e ${app.root}/go ]; do sleep 0.1; done; ${probe(task)}; :' &)`;
	await startSession('planner', [
		`${bare} ${probe('bare')}`,
		`(${bare} nohup sh -c '${probe('nested')}' >/dev/null)`,
		orphan('perl -MPOSIX -e "setsid; exec @ARGV"', 'marked'),
		orphan(`${bare} perl -MPOSIX -e "setsid; exec @ARGV"`, 'detached'),
		// A detached process is known only beside a session whose process has been recorded.
		`until [ -e ${app.root}/recorded ]; do sleep 0.1; done`,
		`touch ${app.root}/go`,
	]);
	app.write(join(app.root, 'recorded'), '');
	expect(await whose('bare')).toBe('planner');
	expect(await whose('nested')).toBe('planner');
	expect(await whose('marked')).toBe('planner');
	expect(await whose('detached')).toBe('an agent');

	await app.run('sh', ['-c', probe('script')]);
	expect(await whose('script')).toBe('user');
});

// Only on Linux can another process than the first adopt orphans, as `tini -s` does.
test.runIf(process.platform === 'linux')(
	"a session's detached command is not the user's, whoever adopts it",
	async () => {
		const {app, bare, probe, whose} = await startProbing();
		const command = `sh -c 'until [ -e ${app.root}/go ]; do sleep 0.1; done; ${probe('detached')}; :'`;
		const script = `(${bare} perl -MPOSIX -e "setsid; exec @ARGV" ${command} &)\nexec sleep 300`;
		const start = ['node', app.cli, 'new', '--agent=script', app.write(join(app.root, 'planner.sh'), script)];
		const becomeSubreaper = `syscall(${{x64: 157, arm64: 167}[process.arch]}, 36, 1) == 0 or die`;
		const adopt = `${becomeSubreaper}; system @ARGV; open my $go, '>', '${app.root}/go'; 1 while wait > 0`;
		void app.run('perl', ['-e', adopt, ...start], {reject: false});
		expect(await whose('detached')).toBe('an agent');

		await app.run('sh', ['-c', probe('script')]);
		expect(await whose('script')).toBe('user');
	},
);

test("an agent of another project, or one that is not tracked, is an agent; one with another home is none of this store's", async () => {
	const {app, bare, probe, startSession, whose} = await startProbing();
	const other = join(app.env.HOME, 'other');
	mkdirSync(other);
	await startSession('visitor', [`cd ${app.project}`, `${bare} ${probe('visit')}`], {cwd: other});
	expect(await whose('visit')).toBe('an agent');

	const codex = join(app.root, 'codex');
	symlinkSync('/bin/sh', codex);
	await app.run(codex, ['-c', `${bare} ${probe('untracked')}; :`]);
	expect(await whose('untracked')).toBe('an agent');
	await app.run('sh', ['-c', `${bare} ${probe('unset')}; :`], {env: {GEMINI_CLI: '1'}});
	expect(await whose('unset')).toBe('an agent');
	await app.run(codex, ['-c', `${bare} ${probe('suite')}; :`], {env: {HOME: '/nowhere', CODEX_THREAD_ID: '1'}});
	expect(await whose('suite')).toBe('user');
});

test("a person's shell and screen are theirs, whatever they inherited", async () => {
	const {app, probe, whose} = await startProbing();
	const env = {CLAUDECODE: '1', CLAUDE_PID: '1'};
	const shell = await app.terminal(['bash', '--norc'], {env});
	await shell.type(`${probe('typed')} | cat; CODEX_THREAD_ID=1 CLAUDE_PID=2 ${probe('added')}\n`);
	expect(await whose('typed')).toBe('user');
	expect(await whose('added')).toBe('an agent');
	await app.terminal(['sh', '-c', probe('pane')], {env});
	expect(await whose('pane')).toBe('an agent');

	await app.start('cart');
	const screen = await app.screen({env});
	await screen.sees('cart');
	await screen.press('m');
	await screen.say('Use cents.');
	expect((await app.model.received('Use cents.')).last).toBe('Use cents.');
	expect(await app.messages()).toMatchObject([{from: "the user, at Forkline's screen", asUser: true}]);
});

test('with no /proc, `ps` gives the same ancestors and their variables', async () => {
	const byProc = (await import('../../source/system/ancestry.js')).readAncestry().chain;
	vi.resetModules();
	vi.doMock('../../source/system/files.js', () => ({readText: () => undefined}));
	onTestFinished(() => vi.doUnmock('../../source/system/files.js'));
	const {readAncestry, readStartVariables} = await import('../../source/system/ancestry.js');
	const {chain, trace} = readAncestry();
	const outline = processes => processes.map(({pid, parent, hasTerminal}) => ({pid, parent, hasTerminal}));
	expect(outline(chain)).toEqual(outline(byProc));
	expect(chain[0].startOrder).toBeGreaterThanOrEqual(trace(process.ppid)[0].startOrder);

	const {execa} = await import('execa');
	const child = execa('sleep', ['30'], {env: {CLAUDE_PID: '7'}, extendEnv: false, reject: false});
	onTestFinished(() => void child.kill());
	expect(readStartVariables(readAncestry().trace(child.pid)[0])).toEqual({CLAUDE_PID: '7'});
});
