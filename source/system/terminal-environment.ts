/** The socket of the tmux that this process runs in, if any. */
export const surroundingSocket = () => process.env.TMUX?.replace(/,\d+,-?\d+$/, '') || undefined;

/** Variables that describe a terminal or a shell. A session has its own. */
export const isOfTheTerminal = (name: string) =>
	/^(TERM|TERM_PROGRAM(_VERSION)?|TMUX|TMUX_PANE|COLUMNS|LINES|PWD|OLDPWD|SHLVL|_)$/.test(name);

export const hasTrueColour = () => /^(truecolor|24bit)$/.test(process.env.COLORTERM ?? '');

/** The variables that identify a terminal. An auto-clear template may use these and no others. */
const identifyingVariables = [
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

export const isTerminalVariable = (name: string) => identifyingVariables.includes(name);

export function terminalVariables(): Variables {
	const variables: Record<string, string> = {};
	for (const name of identifyingVariables) {
		const value = process.env[name];
		if (value) variables[name] = value;
	}
	return variables;
}
