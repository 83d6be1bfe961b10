import {
	existsSync,
	mkdirSync,
	mkdtempSync,
	readFileSync,
	readlinkSync,
	realpathSync,
	rmSync,
	symlinkSync,
	writeFileSync,
} from 'node:fs';
import {dirname, join} from 'node:path';
import {fileURLToPath} from 'node:url';
import {execa} from 'execa';
import {developmentClaude} from '../../.scripts/development-claude.js';
import {eventually} from './eventually.js';
import {startModel} from './model.js';
import {which} from './programs.js';
import {scriptTheJob} from './script.js';
import {openTerminal} from './terminal.js';

export const checkout = fileURLToPath(new URL('../..', import.meta.url));

/** Nothing is inherited: a contributor's shell may itself be inside Claude Code or tmux. */
function environment(root, model, subscription) {
	return {
		PATH: `${root}/bin:/usr/bin:/bin`,
		HOME: join(root, 'home'),
		TERM: 'xterm-256color',
		LANG: process.platform === 'darwin' ? 'en_US.UTF-8' : 'C.UTF-8',
		TMPDIR: join(root, 'tmp'),
		TMUX_TMPDIR: join(root, 'tmp'),
		CLAUDE_CODE_TMPDIR: join(root, 'tmp'),
		ANTHROPIC_BASE_URL: model.url,
		// A subscriber's Claude Code would ask Anthropic's own hosts about the account.
		...(subscription ? {HTTPS_PROXY: model.url, NO_PROXY: '127.0.0.1'} : {ANTHROPIC_AUTH_TOKEN: 'dummy'}),
		CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1',
		DISABLE_AUTOUPDATER: '1',
		// Without this, each first launch clones a plugin marketplace, and ssh finds the contributor's keys whatever HOME says.
		CLAUDE_CODE_DISABLE_OFFICIAL_MARKETPLACE_AUTOINSTALL: '1',
	};
}

/** Each line starts with a pid. A Claude that is only hung up on writes to its home as it exits. */
function killAll(lines) {
	for (const line of lines.filter(Boolean)) {
		try {
			process.kill(Number.parseInt(line, 10), 'SIGKILL');
		} catch {
			// It ended by itself in the meantime.
		}
	}
}

/** Where a process works. Empty once it has ended, and on a system with no /proc. */
function readWorkingFolder(row) {
	try {
		return readlinkSync(`/proc/${Number.parseInt(row, 10)}/cwd`);
	} catch {
		return '';
	}
}

/** Ends whatever still runs from this world's folder: a scribe left waiting, or a Claude that saves its settings as it exits. */
async function endStragglers(root) {
	const {stdout} = await execa('ps', ['-A', '-ww', '-o', 'pid=', '-o', 'args=']);
	const isOurs = row =>
		row.includes(`${root}/`) || (row.includes('claude') && readWorkingFolder(row).startsWith(`${root}/`));
	killAll(stdout.split('\n').filter(isOurs));
}

/** What `/login` would have saved. It is made up, and only the scripted model sees it. */
export const login = {
	accessToken: 'made-up-subscription',
	refreshToken: 'made-up-refresh',
	expiresAt: Date.UTC(2100, 0),
	scopes: ['user:inference', 'user:profile'],
	subscriptionType: 'max',
};

/**
 * A scratch home with a git project, real Claude Code, tmux sockets of its own, and a scripted model.
 * Claude Code is signed in by a token, or with `subscription` by a simulated login.
 */
export async function makeWorld({
	host,
	folder = 'shop',
	trusted = true,
	git = true,
	subscription = false,
	cli = join(checkout, 'dist/cli.js'),
} = {}) {
	// Socket paths must be short, which the system's own temporary folder may not be.
	const root = realpathSync(mkdtempSync('/tmp/fl-'));
	const model = await startModel();
	const env = {...environment(root, model, subscription), FORKLINE_HOST: host};
	const project = join(env.HOME, folder);
	for (const path of [project, env.TMPDIR, join(root, 'bin')]) mkdirSync(path, {recursive: true});
	const programs = {claude: developmentClaude(), node: process.execPath, tmux: which('tmux'), git: which('git')};
	for (const [name, path] of Object.entries(programs)) if (path) symlinkSync(path, join(root, 'bin', name));
	const run = (program, args, options = {}) =>
		execa(program, args, {
			cwd: project,
			extendEnv: false,
			...(options.input === undefined && {stdin: 'ignore'}),
			...options,
			env: {...env, ...options.env},
		});

	const world = {
		root,
		env,
		project,
		model,
		cli,
		run,
		state: join(env.HOME, '.local/state/forkline'),
		git: async (...args) => (await run('git', args)).stdout,
		tmux: async (...args) => (await run('tmux', ['-u', ...args])).stdout,
		write(path, content, options) {
			const full = path.startsWith('/') ? path : join(project, path);
			mkdirSync(dirname(full), {recursive: true});
			writeFileSync(full, content, options);
			return full;
		},
		read: path => readFileSync(path.startsWith('/') ? path : join(project, path), 'utf8'),
		/** Adds to what Claude Code remembers, such as the answers to its dialogs. */
		remember(more) {
			const path = join(env.HOME, '.claude.json');
			world.write(path, JSON.stringify({...JSON.parse(world.read(path)), ...more}));
		},
		async commit(path, content, subject = `Change ${path}`) {
			world.write(path, content);
			await world.git('add', '--', path);
			await world.git('commit', '-m', subject);
			return world.git('rev-parse', 'HEAD');
		},
		/** Runs the command, whatever its exit code. */
		forkline: (args, options) => run(process.execPath, [world.cli, ...args], {reject: false, ...options}),
		/** Runs a command that must succeed, and returns its object. */
		async json(...args) {
			const options = typeof args.at(-1) === 'object' ? args.pop() : {};
			const {exitCode, stdout, stderr} = await world.forkline(['--json', ...args], options);
			if (exitCode !== 0) throw new Error(`forkline ${args.join(' ')} exited with ${exitCode}: ${stdout}${stderr}`);
			return JSON.parse(stdout);
		},
		/** Runs a command that must fail, and returns its error. */
		async refusal(...args) {
			const options = typeof args.at(-1) === 'object' ? args.pop() : {};
			const {exitCode, stdout} = await world.forkline(['--json', ...args], options);
			if (exitCode === 0) throw new Error(`forkline ${args.join(' ')} succeeded: ${stdout}`);
			return {...JSON.parse(stdout).error, exitCode};
		},
		sessions: async () => (await world.json('list', '--all')).sessions,
		handoffs: async () => (await world.json('handoffs', '--all')).handoffs,
		messages: async () => (await world.json('messages')).messages,
		session: (name, status) =>
			eventually(
				async () =>
					(await world.sessions()).find(
						each => (each.name === name || each.id === name) && (!status || each.status === status),
					),
				async () => `${name} being ${status} in ${JSON.stringify(await world.sessions())}`,
			),
		handoff: (id, test) =>
			eventually(
				async () =>
					(await world.handoffs()).find(
						each => each.id === id && (typeof test === 'string' ? each.state === test : test(each)),
					),
				async () => `${id} being ${test} in ${JSON.stringify(await world.handoffs())}`,
			),
		/** A session that has had one turn. */
		async start(name, prompt = `Begin the work on ${name}.`, ...flags) {
			const {session} = await world.json('new', `--name=${name}`, ...flags, '--', prompt);
			await model.received(prompt);
			return world.session(session.id, 'idle');
		},
		terminal: (command, options = {}) =>
			openTerminal({socket: join(root, 'terminal'), cwd: project, command, ...options, env: {...env, ...options.env}}),
		async screen(options) {
			const screen = await world.terminal([process.execPath, world.cli], options);
			await screen.sees('forkline');
			return screen;
		},
		async attach(name, ready = /^❯/m) {
			const terminal = await world.terminal([process.execPath, world.cli, 'attach', '--', name]);
			await terminal.sees(ready);
			return terminal;
		},
		async close() {
			const quietly = {reject: false, cwd: root};
			for (const server of [['-S', join(root, 'terminal')], []]) {
				const tmux = (...args) => run(programs.tmux ?? 'tmux', [...server, ...args], quietly);
				const {stdout = ''} = await tmux('list-panes', '-a', '-F', '#{?pane_dead,,#{pane_pid}}');
				killAll(stdout.split('\n'));
				await tmux('kill-server');
			}
			const hasHadDaemon = existsSync(join(env.CLAUDE_CONFIG_DIR ?? join(env.HOME, '.claude'), 'daemon.log'));
			if (hasHadDaemon) await run(programs.claude, ['daemon', 'stop', '--any'], quietly);
			await endStragglers(root);
			model.close();
			await eventually(() => rmSync(root, {recursive: true, force: true}) ?? true);
		},
	};

	const projects = trusted ? {[project]: {hasTrustDialogAccepted: true}} : {};
	// Where the settings name another mode, Claude Code would offer auto mode in a dialog, a moment after the first turn.
	const answered = {hasCompletedOnboarding: true, hasSeenAutoDefaultNudge: true};
	world.write(join(env.HOME, '.claude.json'), JSON.stringify({...answered, projects}));
	world.write(
		join(env.HOME, '.gitconfig'),
		'[user]\nname = Test\nemail = test@example.com\n[init]\ndefaultBranch = main\n',
	);
	if (subscription) {
		world.write(join(env.HOME, '.claude/.credentials.json'), JSON.stringify({claudeAiOauth: login}), {mode: 0o600});
	}
	if (git) {
		await world.git('init');
		await world.commit('cart.js', 'export const total = items => items.length;\n', 'Add the cart');
	}
	scriptTheJob(model);
	return world;
}
