import {findSavedConversation, getAgent, listLacks, type SavedConversation} from '../../agents/registry.js';
import {ForklineError} from '../../errors.js';
import {hint, step} from '../../hints.js';
import {keptHandoffs} from '../../model/find.js';
import {documentExists} from '../../model/handoffs/handoff.js';
import {type Journal, readJournal} from '../../model/journal.js';
import type {Session} from '../../model/sessions/session.js';
import type {Project} from '../../store/project.js';
import {checkAccount} from './account.js';

export function transcriptGone(journal: Journal, session: Session): ForklineError {
	const handoffs = keptHandoffs(journal).filter(documentExists);
	const written = handoffs.findLast(({source}) => source === session.id);
	const handoff = written ?? handoffs.find(({id}) => id === session.handoff);
	return new ForklineError(
		'transcript-gone',
		`the transcript of "${session.name}" is gone; ${getAgent(session.agent).title} may have deleted it`,
		handoff
			? hint`go on from its handoff${step('open', {handoff: handoff.id}, {inShell: ': %', onScreen: ': press %'})}`
			: hint`it has no handoff either; start anew${step('new', {'--machine': false}, {inShell: ' with %', onScreen: ': press %'})}`,
	);
}

/** The conversation that a document can be written from. Throws too if this shell cannot reach its account. */
export async function requireConversation(project: Project, source: Session): Promise<SavedConversation> {
	await checkAccount(getAgent(source.agent), source);
	const saved = await findSavedConversation(source);
	if (saved) return saved;
	if (listLacks(source).includes('transcript')) {
		throw new ForklineError(
			'no-conversation',
			`"${source.name}" runs ${getAgent(source.agent).title}, whose conversation Forkline cannot read`,
			'no hook has said which conversation it is; fork it with `--no-model` for a draft from git, or with `--from FILE`',
		);
	}
	if (source.prompted && !source.run) throw transcriptGone(readJournal(project), source);
	throw new ForklineError(
		'no-conversation',
		`"${source.name}" has no conversation to hand off yet`,
		'give it a prompt first, or fork it with `--from FILE`',
	);
}
