import {findSavedConversation, getAgent} from '../../agents/registry.js';
import {changeJournal, readJournal, record} from '../../model/journal.js';
import {freeName} from '../../model/sessions/names.js';
import type {Session} from '../../model/sessions/session.js';
import type {Project} from '../../store/project.js';
import {shortSlug} from '../../text/slug.js';
import {redactOpening} from './start.js';

async function readOpening(session: Session): Promise<string | undefined> {
	const saved = await findSavedConversation(session);
	const prompt = saved && (await getAgent(session.agent).transcripts?.())?.readOpening(saved.transcript.path)?.prompt;
	return prompt && redactOpening(prompt);
}

/** Names each session that was started elsewhere, and has no title, after its first prompt. */
export async function nameUnnamed(project: Project): Promise<void> {
	for (const session of Object.values(readJournal(project).sessions).filter(({isUnnamed}) => isUnnamed)) {
		const opening = await readOpening(session);
		// One that has ended will get no prompt, so its placeholder becomes its name.
		if (!opening && session.run) continue;
		await changeJournal(project, journal => {
			if (!journal.sessions[session.id]?.isUnnamed) return;
			const name = opening && shortSlug(opening) ? freeName(journal, shortSlug(opening)) : session.name;
			record(
				project,
				{type: 'session.observed', session: session.id, opening},
				{type: 'session.renamed', session: session.id, name},
			);
		});
	}
}
