import {execa} from 'execa';
import {findExecutable} from '../../system/executable.js';
import {printable} from '../../text/printable.js';

const isRemote = () => Boolean(process.env.SSH_CONNECTION || process.env.SSH_TTY);

/** Runs the first of some programs that is installed. Its output is not waited for, since xclip stays behind. */
async function runFirst(commands: (string[] | false)[], input = ''): Promise<boolean> {
	const [program, ...args] = commands.find(command => command && findExecutable(command[0] ?? '')) || [];
	return (
		program !== undefined &&
		!(await execa(program, args, {input, stdout: 'ignore', stderr: 'ignore', reject: false, timeout: 3000})).failed
	);
}

/** By OSC 52, which reaches the user's own machine over SSH; and by tmux and a clipboard program where there are any. */
export async function copyText(text: string, terminal: NodeJS.WriteStream): Promise<void> {
	const {TMUX, WAYLAND_DISPLAY, DISPLAY} = process.env;
	if (terminal.isTTY) terminal.write(`\u001b]52;c;${Buffer.from(text).toString('base64')}\u0007`);
	// tmux passes on no OSC 52 of a pane's unless told to, but does send its own.
	if (TMUX) await runFirst([['tmux', 'load-buffer', '-w', '-']], text);
	if (!isRemote())
		await runFirst(
			[
				['pbcopy'],
				['clip.exe'],
				Boolean(WAYLAND_DISPLAY) && ['wl-copy'],
				Boolean(DISPLAY) && ['xclip', '-selection', 'clipboard'],
			],
			text,
		);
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
		(await runFirst([
			// A notice's body is read as markup, and its summary is not.
			['notify-send', '--app-name=Forkline', '--', text],
			['osascript', ...script, '--', text],
		]));
	if (!shown) terminal.write(`\u001b]9;Forkline: ${text}\u0007\u0007`);
}
