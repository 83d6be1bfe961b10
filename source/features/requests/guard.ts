import {findSessionVariable} from '../../agents/requests.js';
import {ForklineError} from '../../errors.js';
import {journalLog, journalPath} from '../../model/journal.js';
import {runningSessions, type Session} from '../../model/sessions/session.js';
import {attempt} from '../../system/files.js';
import {isAlive} from '../../system/process.js';
import {runSync} from '../../system/run.js';
import {allProjects} from '../../tracker/projects.js';

function listAncestors(): Set<number> {
	const table = runSync('ps', ['-A', '-o', 'pid=', '-o', 'ppid='], {action: 'list the processes'});
	const rows = table.ok ? [...table.value.matchAll(/(\d+) +(\d+)/g)] : [];
	const parents = new Map(rows.map(([, pid, parent]) => [Number(pid), Number(parent)]));
	const ancestors = new Set([process.ppid]);
	for (const pid of ancestors) ancestors.add(parents.get(pid) ?? pid);
	return ancestors;
}

/** The live session, of any project, whose process this one comes from. */
function findAncestorSession(): Session | undefined {
	const ancestors = listAncestors();
	const sessions = allProjects().flatMap(
		project => attempt(() => runningSessions(journalLog.readRecent(journalPath(project)).state)) ?? [],
	);
	return sessions.find(({run}) => run?.process && ancestors.has(run.process.pid) && isAlive(run.process));
}

const insideSession = (sign: string) =>
	new ForklineError(
		'inside-session',
		`only the user may answer a request, and this runs inside an agent's session: ${sign}`,
		"answer from Forkline's screen or a shell of your own, or in the session's own dialog",
	);

/** An agent must not approve its own requests, or another's. */
export function refuseInsideSession(): void {
	const variable = findSessionVariable();
	if (variable) throw insideSession(`${variable} is set`);
	const session = findAncestorSession();
	if (session) throw insideSession(`"${session.name}" started it`);
}
