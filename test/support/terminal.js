import {setTimeout} from 'node:timers/promises';
import {execa} from 'execa';
import {eventually} from './eventually.js';

let serial = 0;

/** The server lasts until its world closes: one that exits with its last terminal turns the next one away. */
const serverOptions = {'exit-empty': 'off', 'remain-on-exit': 'on', status: 'off'};

/** A real terminal: a pane of a tmux server that the program under test knows nothing of. */
export async function openTerminal({socket, env, cwd, command, columns = 110, rows = 30}) {
	const name = `terminal-${++serial}`;
	const tmux = (args, options) =>
		execa('tmux', ['-u', '-S', socket, '-f', '/dev/null', ...args], {
			env: {PATH: process.env.PATH, LANG: env.LANG},
			extendEnv: false,
			cwd,
			...options,
		});
	const variables = Object.entries(env)
		.filter(([, value]) => value !== undefined)
		.map(([key, value]) => `${key}=${value}`);
	const settings = Object.entries(serverOptions).flatMap(option => ['set-option', '-g', ...option, ';']);
	const place = ['-s', name, '-x', String(columns), '-y', String(rows)];
	await tmux([...settings, 'new-session', '-d', ...place, '--', 'env', '-i', ...variables, ...command]);
	const target = ['-t', `=${name}:`];
	const paste = async (text, flags) => {
		await tmux(['load-buffer', '-b', name, '-', ';', 'paste-buffer', '-d', '-r', ...flags, '-b', name, ...target], {
			input: text,
		});
	};
	const holds = (text, wanted) => (typeof wanted === 'string' ? text.includes(wanted) : wanted.test(text));

	const terminal = {
		text: async (...flags) => (await tmux(['capture-pane', '-p', ...flags, ...target])).stdout,
		format: async format => (await tmux(['display-message', '-p', ...target, format])).stdout,
		press: (...keys) => tmux(['send-keys', ...target, ...keys]),
		type: text => paste(text, []),
		paste: text => paste(text, ['-p']),
		resize: (width, height) => tmux(['resize-window', ...target, '-x', String(width), '-y', String(height)]),
		close: () => tmux(['kill-session', ...target]),
		sees: (...wanted) =>
			eventually(
				async () => {
					const text = await terminal.text();
					return wanted.every(each => holds(text, each)) && text;
				},
				async () => `the screen showing ${wanted.join(' and ')}\n${await terminal.text()}`,
			),
		loses: wanted =>
			eventually(
				async () => !holds(await terminal.text(), wanted),
				async () => `the screen losing ${wanted}\n${await terminal.text()}`,
			),
		/** An agent's dialog drops the keys that come as it opens, and gives no sign of when it takes them. One key too many must do no harm. */
		pressUntil: (key, wanted) =>
			eventually(
				async () => {
					if (holds(await terminal.text(), wanted)) return true;
					await terminal.press(key);
					await setTimeout(150);
					return false;
				},
				async () => `${key} bringing ${wanted}\n${await terminal.text()}`,
			),
		/** Waits for its program to end. On a busy machine, tmux may never draw its own "Pane is dead". */
		ends: () =>
			eventually(
				async () => (await terminal.format('#{pane_dead}')) === '1',
				async () => `the program ending\n${await terminal.text()}`,
			),
		/** Types a line into Claude's prompt and submits it. */
		async say(line) {
			await terminal.type(line);
			await terminal.sees(line);
			await terminal.press('Enter');
		},
	};
	return terminal;
}
