/** The socket of the tmux that this process runs in, if any. */
export const surroundingSocket = () => process.env.TMUX?.replace(/,\d+,-?\d+$/, '') || undefined;

/** Variables that describe a terminal or a shell. A session has its own. */
export const isOfTheTerminal = (name: string) =>
	/^(TERM|TERM_PROGRAM(_VERSION)?|TMUX|TMUX_PANE|COLUMNS|LINES|PWD|OLDPWD|SHLVL|_)$/.test(name);

export const hasTrueColour = () => /^(truecolor|24bit)$/.test(process.env.COLORTERM ?? '');
