import {runtimePath} from '../../store/runtime.js';
import type {Variables} from '../../system/terminal-variables.js';
import type {Template} from './template.js';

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
