import {join} from 'node:path';
import * as z from 'zod/mini';
import {printable} from '../text/printable.js';
import {isWithin} from '../text/time.js';
import {findExecutable} from './executable.js';
import {readJson, writeWhole} from './files.js';
import {stateHome} from './home.js';
import {withLock} from './lock.js';
import {run} from './run.js';

export type Command = [program: string, ...args: string[]];

export const isRemote = () => Boolean(process.env.SSH_CONNECTION || process.env.SSH_TTY);

/** Runs the first of some programs that is installed, and returns whether it succeeded. */
export async function runFirstInstalled(action: string, commands: Command[], input?: string): Promise<boolean> {
	const command = commands.find(([program]) => findExecutable(program));
	if (!command) return false;
	const [program, ...args] = command;
	// The output is not waited for, since xclip stays behind and holds it open.
	const result = await run(program, args, {action, input, ignoreOutput: true, timeout: 3000});
	return result.ok;
}

const recentSchema = z.array(z.object({text: z.string(), at: z.number()}));

/** A hook and an open screen may both see the same event, this many milliseconds apart at most. */
const repeatAllowance = 3000;

/** Notes that a text is about to be shown. Returns false if another process has just shown it. */
function claimNotice(text: string): Promise<boolean> {
	const path = join(stateHome(), 'notices.json');
	return withLock(join(stateHome(), 'locks', 'notices'), () => {
		const now = Date.now();
		const recent = (readJson(path, recentSchema) ?? []).filter(({at}) => isWithin(repeatAllowance, at, now));
		if (recent.some(notice => notice.text === text)) return false;
		writeWhole(path, JSON.stringify([...recent, {text, at: now}]));
		return true;
	});
}

/** Where no program can show the notice, as over SSH, the terminal is asked to, and its bell rings. */
export async function notifyDesktop(
	message: string,
	terminal: {write(text: string): unknown},
	isOverSsh = isRemote(),
): Promise<void> {
	const text = printable(message);
	if (!(await claimNotice(text).catch(() => true))) return;
	const script = [
		'-e',
		'on run given',
		'-e',
		'display notification (item 1 of given) with title "Forkline"',
		'-e',
		'end run',
	];
	const shown =
		!isOverSsh &&
		(await runFirstInstalled('notify', [
			// A notice's body is read as markup, and its summary is not.
			['notify-send', '--app-name=Forkline', '--', text],
			['osascript', ...script, '--', text],
		]));
	if (!shown) terminal.write(`\u001b]9;Forkline: ${text}\u0007\u0007`);
}
