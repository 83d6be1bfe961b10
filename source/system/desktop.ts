import {join} from 'node:path';
import * as z from 'zod/mini';
import {printable} from '../text/printable.js';
import {isWithin} from '../text/time.js';
import {findExecutable} from './executable.js';
import {readJson, writeWhole} from './files.js';
import {stateHome} from './home.js';
import {withLock} from './lock.js';
import {run} from './run.js';

/** `input` goes on its standard input. */
export type DesktopCommand = {words: [program: string, ...args: string[]]; input?: string | Buffer};

export const isRemote = () => Boolean(process.env.SSH_CONNECTION || process.env.SSH_TTY);

/** Runs those of some programs that are installed, until one succeeds. */
export async function runUntilOneWorks(action: string, commands: DesktopCommand[]): Promise<void> {
	// pbcopy and notify-send read text in the locale's encoding, whatever the text is in.
	const locale = process.platform === 'darwin' ? 'en_US.UTF-8' : 'C.UTF-8';
	const env = {...process.env, LANG: locale, LC_ALL: locale};
	for (const {words, input} of commands) {
		const [program, ...args] = words;
		if (!findExecutable(program)) continue;
		// The output is not waited for, since xclip stays behind and holds it open.
		if ((await run(program, args, {action, env, input, ignoreOutput: true, timeout: 3000})).ok) return;
	}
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

/** The terminal is always asked to show the notice too, and to ring: a notifier succeeds even if it may show nothing. */
export async function notifyDesktop(
	message: string,
	terminal: {write(text: string): unknown},
	isOverSsh = isRemote(),
): Promise<void> {
	const text = printable(message);
	if (!(await claimNotice(text).catch(() => true))) return;
	terminal.write(`\u001b]9;Forkline: ${text}\u0007\u0007`);
	if (isOverSsh) return;
	const script = [
		'-e',
		'on run given',
		'-e',
		'display notification (item 1 of given) with title "Forkline"',
		'-e',
		'end run',
	];
	await runUntilOneWorks('notify', [
		// A notice's body is read as markup, and its summary is not.
		{words: ['notify-send', '--app-name=Forkline', '--', text]},
		{words: ['osascript', ...script, '--', text]},
	]);
}
