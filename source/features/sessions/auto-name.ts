import {findSavedConversation, getAgent} from '../../agents/registry.js';
import {redact} from '../../documents/secrets/redact.js';
import {changeJournal, readJournal, record} from '../../model/journal.js';
import {freeName} from '../../model/sessions/names.js';
import type {Session} from '../../model/sessions/session.js';
import type {Project} from '../../store/project.js';
import {shortSlug} from '../../text/slug.js';

async function readOpening(session: Session): Promise<string | undefined> {
	const saved = await findSavedConversation(session);
	const prompt = saved && (await getAgent(session.agent).transcripts?.())?.readOpening(saved.transcript.path)?.prompt;
	return prompt && redactOpening(prompt);
}

function nameAfter(project: Project, {id, name: placeholder}: Session, opening: string | undefined): Promise<void> {
	return changeJournal(project, journal => {
		if (!journal.sessions[id]?.isUnnamed) return;
		const name = opening && shortSlug(opening) ? freeName(journal, shortSlug(opening)) : placeholder;
		record(project, {type: 'session.observed', session: id, opening}, {type: 'session.renamed', session: id, name});
	});
}

/** For the hook of a first prompt. A command, or a notice in the agent's own markup, is left to the transcript's reader. */
export async function nameByPrompt(project: Project, id: string, prompt: string): Promise<void> {
	const session = readJournal(project).sessions[id];
	if (session?.isUnnamed && /^\s*[^\s/<]/.test(prompt)) await nameAfter(project, session, await redactOpening(prompt));
}

/** Names each session that was started elsewhere, and has no title, after its first prompt. */
export async function nameUnnamed(project: Project): Promise<void> {
	for (const session of Object.values(readJournal(project).sessions).filter(({isUnnamed}) => isUnnamed)) {
		const opening = await readOpening(session);
		// One that has ended will get no prompt, so its placeholder becomes its name.
		if (opening || !session.run) await nameAfter(project, session, opening);
	}
}

/** The start of a first prompt goes in the journal, to name and find the session by. */
export async function redactOpening(prompt: string): Promise<string> {
	return (await redact(prompt)).slice(0, 200);
}
