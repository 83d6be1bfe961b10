// Forkline's side of the mod in mod.ts. Each writes one file of the run, which the other reads.

import {writeFileSync} from 'node:fs';
import {dirname} from 'node:path';
import * as z from 'zod/mini';
import {type RunStatus, runFile} from '../../model/sessions/run-status.js';
import {makeFolder, readJson, readText, tryStat} from '../../system/files.js';
import {newId} from '../../system/ids.js';
import {waitUntil} from '../../system/wait.js';
import {isWithin} from '../../text/time.js';
import type {Mod} from '../agent.js';
import type {Order, Report} from './mod.js';

const makeReportSchema = (): z.ZodMiniType<Report> =>
	z.object({
		conversation: z.string(),
		compactsAt: z.nullish(z.number()),
		measuredAt: z.optional(z.number()),
		answers: z.optional(z.record(z.string(), z.nullable(z.string()))),
	});

const readLastReport = (store: string, run: string) => readJson(runFile(store, run, 'mod'), makeReportSchema());

/** A run may go on in a process that has no mod, and so in another conversation. */
export function readReport(store: string, {run, conversation}: RunStatus): Report | undefined {
	const report = readLastReport(store, run);
	return report?.conversation === conversation ? report : undefined;
}

export const hasLoaded = (store: string, status: RunStatus) => readReport(store, status) !== undefined;

/** A turn can move the point of compaction, as another model does, or a large first request. The mod reports after the hooks have begun. */
export async function waitForMeasure(store: string, status: RunStatus): Promise<void> {
	await waitUntil(() => {
		const report = readReport(store, status);
		return !report || (report.measuredAt ?? 0) >= (status.promptedAt ?? 0);
	}, 5000);
}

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

function readAnswer(store: string, run: string, id: string): {refusal?: string} | undefined {
	const refusal = readLastReport(store, run)?.answers?.[id];
	return refusal === undefined ? undefined : {refusal: refusal ?? undefined};
}

export async function clear(store: string, {run, conversation, stoppedPrompt}: RunStatus, prompt?: string) {
	const until = Date.now() + allowance.hearing;
	const order: Order = {id: newId(), conversation, until, clears: {after: stoppedPrompt}, prompt};
	const look = () => readAnswer(store, run, order.id);
	let answer: ReturnType<typeof look>;
	// Claude Code hears of a change only once the file has been still for a moment, and may miss one.
	while (!answer && Date.now() < until) {
		writeOrder(store, run, JSON.stringify(order));
		answer = await waitUntil(look, 3000, 50);
	}
	answer ??= await waitUntil(look, allowance.clearing, 100);
	return answer ? answer.refusal : 'Claude Code gave no answer';
}

export const submit: Mod['submit'] = (store, {run, conversation}, {id, text, at}) => {
	const answer = readAnswer(store, run, id);
	if (answer?.refusal) return answer.refusal.startsWith('Claude Code refused') ? {failure: answer.refusal} : 'busy';
	if (answer) return 'entered';
	if (Date.now() > at + allowance.hearing + allowance.clearing) return {failure: 'Claude Code gave no answer'};
	// A line is never a command. After a word joiner, which has no width, a slash is only text.
	const prompt = /^\s*\//.test(text) ? `\u2060${text}` : text;
	const order = JSON.stringify({id, conversation, until: at + allowance.hearing, prompt} satisfies Order);
	const path = runFile(store, run, 'order');
	const isFresh = isWithin(3000, Math.floor(tryStat(path)?.mtimeMs ?? 0), Date.now()) && readText(path) === order;
	if (!isFresh) writeOrder(store, run, order);
	return 'waiting';
};
