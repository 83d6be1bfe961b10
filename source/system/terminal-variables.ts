/** The only variables that a template may use. */
const names = [
	'TMUX',
	'TMUX_PANE',
	'WEZTERM_PANE',
	'KITTY_WINDOW_ID',
	'KITTY_LISTEN_ON',
	'ITERM_SESSION_ID',
	'TERM_PROGRAM',
	'WT_SESSION',
];

export type Variables = Readonly<Record<string, string>>;

export const isTerminalVariable = (name: string) => names.includes(name);

export function terminalVariables(): Variables {
	return Object.fromEntries(names.flatMap(name => (process.env[name] ? [[name, process.env[name]]] : [])));
}
