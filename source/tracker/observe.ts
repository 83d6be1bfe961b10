// A session's folder, name, model and permission mode are what they are now, not what it was started with.
import {changeJournal, type Fact, type Journal, readJournal, record} from '../model/journal.js';
import type {SessionSettings} from '../model/sessions/facts.js';
import {freeName} from '../model/sessions/names.js';
import type {Session} from '../model/sessions/session.js';
import type {Project} from '../store/project.js';
import {tryStat} from '../system/files.js';
import {printable} from '../text/printable.js';

export type Observation = SessionSettings & {
	cwd?: string;
	/** The conversation's name in its agent. */
	title?: string;
	/** The user gave it that name. A name that the agent chose replaces only a placeholder. */
	isNamedByUser?: boolean;
};

const ifNew = (seen: string | undefined, known: string | undefined) => (seen === known ? undefined : seen);

/** Only a change of title counts, so that a name given in Forkline is not undone by the agent's old one. */
function renameFacts(journal: Journal, session: Session, title: string, isNamedByUser = false): Fact[] {
	const isRenamed = isNamedByUser && session.title !== undefined;
	if (title === session.name || !(isRenamed || session.isUnnamed)) return [];
	return [{type: 'session.renamed', session: session.id, name: freeName(journal, title)}];
}

/** For a moment after `/branch`, the agent's list shows the new conversation under the title of the one that it left. */
function isLeftOver(journal: Journal, {source, isUnnamed}: Session, title: string): boolean {
	const left = source?.via === 'branch' && !isUnnamed ? journal.sessions[source.session] : undefined;
	return title === (left?.title ?? left?.name);
}

function observationFacts(journal: Journal, id: string, seen: Observation): Fact[] {
	const session = journal.sessions[id];
	if (!session) return [];
	const title = seen.title && printable(seen.title);
	const changes = {
		// After the project has moved, a live process still names its old folder.
		cwd: seen.cwd && tryStat(seen.cwd) ? ifNew(seen.cwd, session.cwd) : undefined,
		title: title && !isLeftOver(journal, session, title) ? ifNew(title, session.title) : undefined,
		model: ifNew(seen.model, session.settings?.model),
		permissionMode: ifNew(seen.permissionMode, session.settings?.permissionMode),
		effort: ifNew(seen.effort, session.settings?.effort),
	};
	if (Object.values(changes).every(value => value === undefined)) return [];
	const renames = changes.title ? renameFacts(journal, session, changes.title, seen.isNamedByUser) : [];
	return [{type: 'session.observed', session: id, ...changes}, ...renames];
}

/** Records whatever is new in what was seen of a session. */
export async function observe(project: Project, id: string, seen: Observation): Promise<void> {
	if (observationFacts(readJournal(project), id, seen).length === 0) return;
	await changeJournal(project, journal => record(project, ...observationFacts(journal, id, seen)));
}
