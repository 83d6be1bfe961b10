import {pastConversations} from '../../agents/claude/past.js';
import {worktreeFolders} from '../../git/checkout.js';
import {changeJournal, type Fact, type Journal, readJournal, record} from '../../model/journal.js';
import {freeName, takenNames} from '../../model/sessions/names.js';
import {runningSessions} from '../../model/sessions/session.js';
import {findProjectRoot, type Project} from '../../store/project.js';
import {attempt} from '../../system/files.js';
import {newId} from '../../system/ids.js';
import {shortSlug} from '../../text/slug.js';
import {refresh} from '../../tracker/refresh.js';

const knownIn = (journal: Journal) =>
	new Set(Object.values(journal.sessions).flatMap(({conversations}) => conversations.map(({id}) => id)));

/** Adds the project's conversations that Claude Code has kept, and Forkline has not seen, as ended sessions. */
export async function importPast(project: Project): Promise<void> {
	const candidates = pastConversations([project.root, ...worktreeFolders(project.root)], knownIn(readJournal(project)));
	const found = candidates
		.filter(({cwd}) => attempt(() => findProjectRoot(cwd)) === project.root)
		.sort((one, other) => one.at - other.at);
	if (found.length === 0) return;
	const {redact} = await import('../../documents/secrets/redact.js');
	const openings = await Promise.all(found.map(async ({prompt}) => (await redact(prompt)).slice(0, 200)));
	// Those that are live are recorded as such first.
	await refresh(project, {force: true});
	await changeJournal(project, journal => {
		const known = knownIn(journal);
		const unbound = runningSessions(journal).flatMap(({run, agent}) =>
			run && !run.bound && !agent ? run.startedAt : [],
		);
		const taken = takenNames(journal);
		const facts = found.flatMap(({id, transcript, cwd, at}, index): (Fact & {at: number})[] => {
			if (known.has(id) || unbound.some(startedAt => at >= startedAt)) return [];
			const [session, opening = ''] = [newId(), openings[index]];
			const name = freeName(journal, shortSlug(opening) || 'past', taken);
			taken.add(name);
			return [
				{type: 'session.created', session, name, cwd, args: [], conversation: {id, transcript}, opening, at},
				{type: 'session.prompted', session, at},
			];
		});
		record(project, ...facts);
	});
}
