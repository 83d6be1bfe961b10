// The terminals that show a job of the background host. That host cannot be asked, so each attach leaves a note.

import {join} from 'node:path';
import {computerName} from '../system/computer.js';
import {listFolder, makeFolder, readText, remove} from '../system/files.js';
import type {TerminalCommand} from '../system/foreground.js';
import {stateHome} from '../system/home.js';
import {readCommandLine} from '../system/process.js';

export type Viewer = {job: string; tty: string; isRemote: boolean};

const viewersFolder = () => join(stateHome(), 'viewers');

/** The note is named after the viewer's pid, so it counts for exactly as long as the viewer runs. */
const noteThenView = '{ tty; echo "$SSH_CONNECTION$SSH_TTY"; } 2>/dev/null >"$0.$$"; exec "$@"';

/** The same command, which first leaves its note. One of its arguments must be the job. */
export function noteViewer(job: string, command: TerminalCommand): TerminalCommand {
	makeFolder(viewersFolder());
	const args = [
		'-c',
		noteThenView,
		join(viewersFolder(), `${job}.${computerName()}`),
		command.program,
		...command.args,
	];
	return {...command, program: '/bin/sh', args};
}

/** Notes of viewers that have ended are cleared away, but only by their own computer. */
export function listViewers(): Viewer[] {
	return listFolder(viewersFolder()).flatMap(name => {
		const path = join(viewersFolder(), name);
		const [, job = '', computer = computerName(), pid] = /^(\w+)(?:\.(.+))?\.(\d+)$/.exec(name) ?? [];
		if (!readCommandLine(Number(pid)).includes(job)) {
			if (computer === computerName()) remove(path);
			return [];
		}
		const [tty = '', ssh] = (readText(path) ?? '').split('\n');
		return [{job, tty, isRemote: Boolean(ssh)}];
	});
}
