/** The variables that identify a terminal. An auto-clear template may use these and no others. */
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
	const variables: Record<string, string> = {};
	for (const name of names) {
		const value = process.env[name];
		if (value) variables[name] = value;
	}
	return variables;
}
