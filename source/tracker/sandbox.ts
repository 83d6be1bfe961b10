import {sandboxError} from '../errors.js';
import {readJournal} from '../model/journal.js';
import {localSessions} from '../model/sessions/session.js';
import type {Project} from '../store/project.js';
import {isSandboxed} from '../system/namespace.js';
import {findProcess, isUnseen} from '../system/process.js';
import {whoIsCalling} from './who-is-calling.js';

/** Whether a sandbox stands between this command and the sessions. One that holds the sessions too does not. */
export function isShutOut(project: Project): boolean {
	if (!isSandboxed()) return false;
	const callerPid = whoIsCalling().pid;
	if (callerPid && !findProcess(callerPid)) return true;
	const processes = localSessions(readJournal(project)).flatMap(({run}) => run?.process ?? run?.launcher ?? []);
	return processes.some(isUnseen);
}

export function refuseIfShutOut(project: Project): void {
	if (isShutOut(project)) throw sandboxError("cannot see or reach the sessions' processes");
}
