import {type DesktopCommand, isRemote, runUntilOneWorks} from './desktop.js';

function listClipboardCommands(input: string): DesktopCommand[] {
	const commands: DesktopCommand[] = [
		{words: ['pbcopy'], input},
		// It reads anything but UTF-16 in the console's code page, and would copy a byte order mark as text.
		{words: ['clip.exe'], input: Buffer.from(input, 'utf16le')},
	];
	// Without a type, wl-copy guesses one from the text.
	if (process.env.WAYLAND_DISPLAY) commands.push({words: ['wl-copy', '--type', 'text/plain;charset=utf-8'], input});
	if (process.env.DISPLAY)
		commands.push(
			{words: ['xclip', '-selection', 'clipboard'], input},
			{words: ['xsel', '--clipboard', '--input'], input},
		);
	return commands;
}

/** Copies by OSC 52, which reaches the user's own machine over SSH, and also by tmux and a clipboard program. */
export async function copyText(text: string, terminal: NodeJS.WriteStream): Promise<void> {
	if (terminal.isTTY) terminal.write(`\u001b]52;c;${Buffer.from(text).toString('base64')}\u0007`);
	// By default tmux drops a pane's OSC 52, but it does send its own.
	if (process.env.TMUX) await runUntilOneWorks('copy', [{words: ['tmux', 'load-buffer', '-w', '-'], input: text}]);
	if (!isRemote()) await runUntilOneWorks('copy', listClipboardCommands(text));
}
