import {findSavedConversation} from '../../agents/registry.js';
import {compose, listClaimedCommands, type Material, type Sources} from '../../documents/write/compose.js';
import {projectTemplate} from '../../documents/write/template.js';
import type {WorkFolder} from '../../documents/write/work-folder.js';
import {findHandoff, readHandoff} from '../../model/find.js';
import type {Handoff} from '../../model/handoffs/handoff.js';
import {changeJournal, readJournal} from '../../model/journal.js';
import {getSession} from '../../model/sessions/session.js';
import type {Project} from '../../store/project.js';
import {remove, tryStat} from '../../system/files.js';
import {readSources, withStagingFolder} from '../handoffs/sources.js';
import {storeGeneration} from '../handoffs/store.js';
import {forkNotes} from '../handoffs/trace-line.js';
import {readWorkState} from '../work/for-handoff.js';
import {findLastBranch} from './last-branch.js';

type Writing = Pick<Material, 'author' | 'text' | 'runs'>;

async function readForkSources(project: Project, id: string, folder: string, text?: string): Promise<Sources> {
	const handoff = readHandoff(project, id);
	const session = getSession(readJournal(project), handoff.source);
	const transcript = (await findSavedConversation(session))?.transcript;
	const request = {session, transcript, notes: forkNotes(handoff), claimedCommands: listClaimedCommands(text)};
	remove(folder);
	return readSources(project, request, folder);
}

/** The source's own folder and branch, even if those are gone. The source may have moved on since it was forked. */
async function findSourcePlace(project: Project, {cwd, branch, source}: Handoff): Promise<WorkFolder> {
	const session = tryStat(cwd) && getSession(readJournal(project), source);
	return {cwd, root: project.root, lastBranch: session ? await findLastBranch(project, {...session, cwd}) : branch};
}

async function store(project: Project, id: string, writing: Writing, sources: Sources, folder: string): Promise<void> {
	const place = await findSourcePlace(project, readHandoff(project, id));
	const work = await readWorkState(project, place);
	const template = projectTemplate(project);
	const composition = await compose({...writing, ...work, root: project.root, place, sources, template});
	await changeJournal(project, journal => storeGeneration(project, findHandoff(journal, id), composition, folder));
}

/** Writes the document of a fork's handoff, from a text that exists or else as a draft. */
export function storeDocument(project: Project, id: string, writing: Writing): Promise<void> {
	return withStagingFolder(project, async folder => {
		const sources = await readForkSources(project, id, folder, writing.text);
		await store(project, id, writing, sources, folder);
	});
}

const hasGrown = ({transcript, seen}: Sources) => transcript && tryStat(transcript.path)?.size !== seen?.bytes;

/** The same, for a writer that needs the sources before it can give its text. */
export function storeWrittenDocument(
	project: Project,
	id: string,
	write: (sources: Sources, place: WorkFolder) => Promise<Writing>,
) {
	return withStagingFolder(project, async folder => {
		const before = await readForkSources(project, id, folder);
		const writing = await write(before, await findSourcePlace(project, readHandoff(project, id)));
		// What the user has said in the meantime goes into the record too, though the writer did not see it.
		const sources = hasGrown(before) ? await readForkSources(project, id, folder, writing.text) : before;
		await store(project, id, writing, {...sources, seen: before.seen}, folder);
	});
}
