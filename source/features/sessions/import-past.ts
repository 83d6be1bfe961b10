import {builtInAgents, getAgent, storedName} from '../../agents/registry.js';
import type {PastConversation} from '../../agents/transcript.js';
import {worktreeFolders} from '../../git/checkout.js';
import {changeJournal, type Fact, type Journal, knownConversations, readJournal, record} from '../../model/journal.js';
import {freeName, takenNames} from '../../model/sessions/names.js';
import {runningSessions, sessionOfConversation} from '../../model/sessions/session.js';
import type {Stamped} from '../../store/log.js';
import {diskSpelling, findProjectRoot, type Project, projectAt, readMarker, storePath} from '../../store/project.js';
import {attempt} from '../../system/files.js';
import {newId} from '../../system/ids.js';
import {shortSlug} from '../../text/slug.js';
import {refresh} from '../../tracker/refresh.js';
import {redactOpening} from './auto-name.js';
import {describePast} from './describe-past.js';

/** Its `prompt` is redacted and cut short. `original` is the conversation that it is a copy of. */
type Found = PastConversation & ReturnType<typeof describePast> & {agent?: string; original?: string};

async function findPast(project: Project): Promise<Found[]> {
	// An agent may have filed a folder under another encoding of its accents.
	const spellings = (folder: string) => [...new Set([folder, folder.normalize('NFC'), folder.normalize('NFD')])];
	const folders = [project.root, ...worktreeFolders(project.root)].flatMap(spellings);
	const known = knownConversations(readJournal(project));
	const found: Found[] = [];
	for (const agent of builtInAgents) {
		const transcripts = await agent.transcripts?.();
		if (!transcripts) continue;
		for (const past of transcripts.listPast(folders, known)) {
			if (attempt(() => findProjectRoot(past.cwd)) !== project.root) continue;
			const original = attempt(() => transcripts.findOriginal(past.transcript))?.id;
			const {subject, ...facts} = describePast(transcripts, past);
			found.push({
				...past,
				...facts,
				subject: await redactOpening(subject),
				cwd: diskSpelling(past.cwd),
				original,
				agent: storedName(agent),
				prompt: await redactOpening(past.prompt),
			});
		}
	}
	return found.sort((one, other) => one.at - other.at);
}

/** Whether a conversation may be that of a launch which has not yet said which one it holds. */
const mayBeLaunching = (journal: Journal, past: Found) =>
	runningSessions(journal).some(
		({run, agent}) => run && !run.bound && getAgent(agent) === getAgent(past.agent) && past.at >= run.startedAt,
	);

function creationFacts(journal: Journal, found: Found[]): Stamped<Fact>[] {
	const known = knownConversations(journal);
	const taken = takenNames(journal);
	const facts: Stamped<Fact>[] = [];
	const fresh = found.filter(past => !known.has(past.id) && !mayBeLaunching(journal, past));
	const ids = new Map(fresh.map(({id}) => [id, newId()]));
	for (const {id, transcript, cwd, agent, prompt: opening, at, original, subject, branch, size} of fresh) {
		const session = ids.get(id) ?? newId();
		const copied = original && (ids.get(original) ?? sessionOfConversation(journal, original)?.id);
		const source = copied ? ({session: copied, via: 'branch'} as const) : undefined;
		const name = freeName(journal, shortSlug(subject) || 'past', taken);
		taken.add(name);
		facts.push(
			{
				type: 'session.created',
				session,
				name,
				cwd,
				agent,
				args: [],
				conversation: {id, transcript},
				opening,
				branch,
				source,
				at,
			},
			{type: 'session.prompted', session, at},
			...(size ? [{type: 'session.measured', session, ...size, at} as const] : []),
		);
	}
	return facts;
}

/** Adds the project's conversations that the agents have kept, and Forkline has not seen, as ended sessions. */
export async function importPast(project: Project): Promise<void> {
	const found = await findPast(project);
	if (found.length === 0) return;
	// Those that are live are recorded as such first.
	await refresh(project, {force: true});
	await changeJournal(project, journal => record(project, ...creationFacts(journal, found)));
}

/** The projects that have conversations and no store. A folder that is gone is none. */
export async function listUnknownProjects(): Promise<Project[]> {
	const folders = await Promise.all(
		builtInAgents.map(async agent => (await agent.transcripts?.())?.listFolders?.() ?? []),
	);
	const roots = new Set([...new Set(folders.flat())].flatMap(folder => attempt(() => findProjectRoot(folder)) ?? []));
	return [...roots].filter(root => !readMarker(storePath(root))).map(root => projectAt(root, storePath(root)));
}

/** Gives each of those a store. Nothing is written in its own folder. */
export async function importOtherProjects(): Promise<void> {
	for (const project of await listUnknownProjects()) await importPast(project).catch(() => undefined);
}
