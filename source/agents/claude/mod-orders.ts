// Forkline's side of the mod in mod.ts. Each writes one file of the run, which the other reads.
import {writeFileSync} from 'node:fs';
import {dirname} from 'node:path';
import * as z from 'zod/mini';
import {type RunStatus, runFile} from '../../model/sessions/run-status.js';
import {makeFolder, readJson} from '../../system/files.js';
import {newId} from '../../system/ids.js';
import {waitUntil} from '../../system/wait.js';
import type {Order, Report} from './mod.js';

const makeReportSchema = (): z.ZodMiniType<Report> =>
	z.object({
		conversation: z.string(),
		compactsAt: z.nullish(z.number()),
		order: z.optional(z.string()),
		refusal: z.optional(z.string()),
	});

const readLastReport = (store: string, run: string) => readJson(runFile(store, run, 'mod'), makeReportSchema());

/** A run may go on in a process that has no mod, and so in another conversation. */
export function readReport(store: string, {run, conversation}: RunStatus): Report | undefined {
	const report = readLastReport(store, run);
	return report?.conversation === conversation ? report : undefined;
}

export const hasLoaded = (store: string, status: RunStatus) => readReport(store, status) !== undefined;

/** The file is written in place, since a watch may not follow a rename. */
function writeOrder(store: string, run: string, text: string, flag = 'w'): string {
	const path = runFile(store, run, 'order');
	makeFolder(dirname(path));
	writeFileSync(path, text, {mode: 0o600, flag});
	return path;
}

export const prepare = (store: string, run: string) => writeOrder(store, run, '', 'a');

/** In milliseconds: how long an order holds, and how long the clearing itself may then take. */
const allowance = {hearing: 20_000, clearing: 40_000};

export async function clear(store: string, {run, conversation, stoppedPrompt}: RunStatus, prompt?: string) {
	const order: Order = {id: newId(), conversation, after: stoppedPrompt, until: Date.now() + allowance.hearing, prompt};
	function readAnswer(): Report | undefined {
		const report = readLastReport(store, run);
		return report?.order === order.id ? report : undefined;
	}
	let answer: Report | undefined;
	// Claude Code hears of a change only once the file has been still for a moment, and may miss one.
	while (!answer && Date.now() < order.until) {
		writeOrder(store, run, JSON.stringify(order));
		answer = await waitUntil(readAnswer, 3000, 50);
	}
	answer ??= await waitUntil(readAnswer, allowance.clearing, 100);
	return answer ? answer.refusal : 'Claude Code gave no answer';
}
