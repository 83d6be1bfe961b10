// The terminals that auto-clear knows, and the driver that runs a terminal's commands.

import {ForklineError} from '../../errors.js';
import {hint, step} from '../../hints.js';
import {runtimePath} from '../../store/runtime.js';
import {run} from '../../system/run.js';
import {isTerminalVariable, type Variables} from '../../system/terminal-environment.js';
import {fill} from '../../text/template.js';
import type {Template} from './opt-in.js';

const script = (name: string) => runtimePath('current', 'assets', 'terminals', name);

/** A terminal is known by the `variable` that it sets. */
type BuiltIn = {variable: string; template: () => Template; warning?: string};

/** In the order in which they are looked for: a multiplexer runs inside a terminal, and inherits its variables. */
const builtIns = {
	tmux: {
		variable: 'TMUX_PANE',
		template: () => ({
			type: ['tmux', 'send-keys', '-t', '{TMUX_PANE}', '-l', '--', '{text}'],
			submit: ['tmux', 'send-keys', '-t', '{TMUX_PANE}', 'Enter'],
			read: ['tmux', '-u', 'capture-pane', '-p', '-e', '-t', '{TMUX_PANE}'],
		}),
	},
	kitty: {
		variable: 'KITTY_WINDOW_ID',
		template() {
			const remote = (command: string) => [
				'kitty',
				'@',
				'--to',
				'{KITTY_LISTEN_ON}',
				command,
				'--match',
				'id:{KITTY_WINDOW_ID}',
			];
			return {
				type: [...remote('send-text'), '{text}'],
				submit: [...remote('send-text'), '\\r'],
				read: [...remote('get-text'), '--ansi'],
			};
		},
		warning: 'kitty needs allow_remote_control and listen_on in kitty.conf',
	},
	wezterm: {
		variable: 'WEZTERM_PANE',
		template() {
			const send = ['wezterm', 'cli', 'send-text', '--pane-id', '{WEZTERM_PANE}', '--no-paste'];
			return {
				type: [...send, '{text}'],
				submit: [...send, '\r'],
				read: ['wezterm', 'cli', 'get-text', '--pane-id', '{WEZTERM_PANE}', '--escapes'],
			};
		},
	},
	iterm2: {
		variable: 'ITERM_SESSION_ID',
		template() {
			const run = ['osascript', script('iterm2.applescript'), '{ITERM_SESSION_ID}'];
			return {type: [...run, 'type', '{text}'], submit: [...run, 'submit'], read: [...run, 'read']};
		},
	},
	'windows-terminal': {
		variable: 'WT_SESSION',
		template: () => ({
			type: [
				'powershell.exe',
				'-NoProfile',
				'-ExecutionPolicy',
				'Bypass',
				'-File',
				script('windows-terminal.ps1'),
				'{WT_SESSION}',
				'{text}',
			],
		}),
		warning:
			'Windows Terminal cannot be told which tab to type into: the keys go to the tab in front, so keep the session there',
	},
} satisfies Record<string, BuiltIn>;

export type TerminalName = keyof typeof builtIns;

export const terminalNames = Object.keys(builtIns) as TerminalName[];

export const builtInTerminal = (name: TerminalName): BuiltIn => builtIns[name];

export const detectTerminal = (variables: Variables) => terminalNames.find(name => variables[builtIns[name].variable]);

export function missingVariable(template: Template, variables: Variables): string | undefined {
	const args = [...template.type, ...(template.submit ?? []), ...(template.read ?? [])];
	const used = args.flatMap(argument => argument.match(/(?<=\{)\w+(?=\})/g) ?? []);
	return used.find(name => isTerminalVariable(name) && !variables[name]);
}

/** Runs a template's commands for the terminal that `variables` describe, never through a shell. */
export function createDriver(template: Template, variables: Variables) {
	const missing = missingVariable(template, variables);
	if (missing)
		throw new ForklineError(
			'no-terminal',
			`that terminal has no ${missing}, which the template needs`,
			hint`choose another with ${step('autoclear on', {'--terminal': true, NAME: true})}`,
		);
	const known = Object.fromEntries(Object.entries(variables).filter(([name]) => isTerminalVariable(name)));
	// This process may run in another terminal than the session does.
	const env = {
		...Object.fromEntries(Object.entries(process.env).filter(([name]) => !isTerminalVariable(name))),
		...known,
	};

	async function runStep(action: string, argv: readonly string[], text = ''): Promise<string> {
		const [program = '', ...args] = argv.map(argument => fill(argument, {...known, text}));
		const result = await run(program, args, {action, env, timeout: 10_000});
		if (result.ok) return result.value;
		throw new ForklineError(
			'typing-failed',
			`${program} failed: ${result.reason}`,
			hint`mend the template, then run ${step('autoclear test')}`,
		);
	}

	const {type, submit, read} = template;
	return {
		type: (text: string) => runStep('type', type, text),
		submit: submit && (() => runStep('submit', submit)),
		read: read && (() => runStep('read', read)),
	};
}

export type TerminalDriver = ReturnType<typeof createDriver>;
