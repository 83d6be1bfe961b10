import {explain} from '../../errors.js';
import {breakLongLines, renderDocument} from '../../features/handoffs/render.js';
import {verdictLines} from '../../features/handoffs/text.js';
import {pause} from '../../system/wait.js';
import {printable} from '../../text/printable.js';
import {describeLine} from '../components/handoff-details.js';
import type {ProjectApi} from '../project/api.js';
import {linesToBlocks} from '../reader/blocks.js';
import {measurePage} from '../reader/layout.js';
import {findReader, loadBlocks, replaceReader} from '../reader/reader.js';
import type {DocumentPreview, ScreenState, StatePatch} from '../state/state.js';
import type {LoadTask} from './follower.js';

/** Milliseconds. A row that the cursor only passes over costs nothing. */
const restingTime = 100;

async function readVerdict(api: ProjectApi, handoff: string): Promise<DocumentPreview['verdict']> {
	try {
		const {status, needsAgreement, weakPoints} = await api.call('judgeHandoff', {handoff});
		const doubts = weakPoints.length > 0 ? ['Weak points:', ...weakPoints.map(point => `  - ${point}`)] : [];
		// A verdict is about the repository, and "Go on" would vouch for the text too.
		const judged = doubts.length > 0 && !needsAgreement ? {...status, advice: 'Mind the weak points above.'} : status;
		return {
			word: status.verdict,
			isSafe: !needsAgreement,
			reasons: status.reasons,
			lines: [...doubts, ...verdictLines(judged)],
		};
	} catch (error) {
		const {message} = explain(error);
		return {word: 'unknown', isSafe: false, reasons: [message], lines: [`Verdict: unknown, since ${message}`]};
	}
}

function fillReader(state: ScreenState, {handoff, lines, verdict}: DocumentPreview): StatePatch {
	const reader = findReader(state);
	if (!reader) return {};
	const line = describeLine(state.overview, handoff);
	const facts = [...(verdict?.lines ?? []), ...(line ? [`Line: ${line}`] : [])];
	const blocks = linesToBlocks([...facts.map(printable), '', ...lines]);
	return replaceReader(state, loadBlocks(reader, {...measurePage(reader, state), blocks}));
}

/** Fetches a handoff's document and its verdict, for the detail pane and for the reader if that is open. */
export async function loadDocument(task: LoadTask, handoff: string): Promise<void> {
	const isInReader = findReader(task.getState()) !== undefined;
	if (!isInReader) await pause(restingTime);
	if (!task.isWanted()) return;
	const api = task.findApi(task.getState());
	let lines: string[];
	try {
		lines = renderDocument(breakLongLines((await api.call('handoff show', {document: handoff})).document));
	} catch (error) {
		if (isInReader) throw error;
		return task.update({document: {handoff, lines: [], failure: explain(error).message}});
	}
	const shown = task.getState().document;
	task.update({document: {handoff, lines, verdict: shown?.handoff === handoff ? shown.verdict : undefined}});
	const document = {handoff, lines, verdict: await readVerdict(api, handoff)};
	if (task.isWanted()) task.update({document, ...fillReader(task.getState(), document)});
}
