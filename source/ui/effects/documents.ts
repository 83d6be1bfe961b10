import {readDocument} from '../../documents/parse/read.js';
import {isSafeToOpen} from '../../documents/verdict/verdicts.js';
import {receiverFolder} from '../../features/fork/folders.js';
import {openHandoff} from '../../features/fork/open.js';
import {handoffDocument} from '../../features/handoffs/find-document.js';
import {judgeDocument, statusLines} from '../../features/handoffs/verdict.js';
import {findHandoff} from '../../model/find.js';
import {documentExists} from '../../model/handoffs/handoff.js';
import {readJournal} from '../../model/journal.js';
import type {Project} from '../../store/project.js';
import {printable} from '../../text/printable.js';
import {renderDocument} from '../../wording/document.js';
import {question, reader} from '../keys/dialogs.js';
import type {Intent, StatePatch} from '../state/state.js';

async function judged(project: Project, id: string) {
	const handoff = findHandoff(readJournal(project), id);
	const status = await judgeDocument(project, handoffDocument(handoff), receiverFolder(project, handoff));
	return {handoff, status, verdicts: {[id]: {verdict: status.verdict, at: Date.now()}}};
}

export async function viewDocument(project: Project, id: string): Promise<StatePatch> {
	const {status, verdicts} = await judged(project, id);
	return {
		verdicts,
		...reader(status.task, [...statusLines(status).map(printable), '', ...renderDocument(readDocument(status.path))]),
	};
}

export async function openOrAsk(project: Project, intent: Extract<Intent, {type: 'open'}>): Promise<StatePatch> {
	const {handoff, status, verdicts} = await judged(project, intent.handoff);
	if (!intent.agreed && documentExists(handoff) && !isSafeToOpen(status.verdict)) {
		return {
			verdicts,
			...question(
				`${status.task} is ${status.verdict}. Open it?`,
				status.reasons,
				'Open it',
				{...intent, agreed: true},
				{careful: true},
			),
		};
	}
	return {verdicts, notice: {text: `Opened ${(await openHandoff(project, handoff.id, intent)).name}`}};
}
