import {type Command, isRemote, runFirstInstalled} from '../../system/desktop.js';

function listClipboardCommands(): Command[] {
	const commands: Command[] = [['pbcopy'], ['clip.exe']];
	if (process.env.WAYLAND_DISPLAY) commands.push(['wl-copy']);
	if (process.env.DISPLAY) commands.push(['xclip', '-selection', 'clipboard']);
	return commands;
}

/** Copies by OSC 52, which reaches the user's own machine over SSH, and also by tmux and a clipboard program. */
export async function copyText(text: string, terminal: NodeJS.WriteStream): Promise<void> {
	if (terminal.isTTY) terminal.write(`\u001b]52;c;${Buffer.from(text).toString('base64')}\u0007`);
	// By default tmux drops a pane's OSC 52, but it does send its own.
	if (process.env.TMUX) await runFirstInstalled('copy', [['tmux', 'load-buffer', '-w', '-']], text);
	if (!isRemote()) await runFirstInstalled('copy', listClipboardCommands(), text);
}
