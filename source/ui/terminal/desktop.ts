import {findExecutable} from '../../system/executable.js';
import {run} from '../../system/run.js';
import {printable} from '../../text/printable.js';

type Command = [program: string, ...args: string[]];

const isRemote = () => Boolean(process.env.SSH_CONNECTION || process.env.SSH_TTY);

/** Runs the first of some programs that is installed, and returns whether it succeeded. */
async function runFirstInstalled(action: string, commands: Command[], input?: string): Promise<boolean> {
	const command = commands.find(([program]) => findExecutable(program));
	if (!command) return false;
	const [program, ...args] = command;
	// The output is not waited for, since xclip stays behind and holds it open.
	const result = await run(program, args, {action, input, ignoreOutput: true, timeout: 3000});
	return result.ok;
}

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

export async function notifyDesktop(message: string, terminal: NodeJS.WriteStream): Promise<void> {
	const text = printable(message);
	const script = [
		'-e',
		'on run given',
		'-e',
		'display notification (item 1 of given) with title "Forkline"',
		'-e',
		'end run',
	];
	const shown =
		!isRemote() &&
		(await runFirstInstalled('notify', [
			// A notice's body is read as markup, and its summary is not.
			['notify-send', '--app-name=Forkline', '--', text],
			['osascript', ...script, '--', text],
		]));
	if (!shown) terminal.write(`\u001b]9;Forkline: ${text}\u0007\u0007`);
}
