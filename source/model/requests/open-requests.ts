// A request is open for as long as its hook waits. Its files are private, and go when the hook ends.
import {rmSync, utimesSync} from 'node:fs';
import {join} from 'node:path';
import * as z from 'zod/mini';
import {attempt, listFolder, readJson, readText, tryStat, writeWhole} from '../../system/files.js';
import {idSchema} from '../../system/ids.js';
import {isAlive, processSchema} from '../../system/process.js';
import {type Answer, answerSchema, questionSchema} from './request.js';

const openRequestSchema = z.object({
	v: z.literal(1),
	at: z.number(),
	id: idSchema,
	session: idSchema,
	/** The agent's process, and the hook that waits for the answer. */
	asker: processSchema,
	hook: processSchema,
	tool: z.string(),
	summary: z.string(),
	/** The summary leaves nothing out, and needs no marks for hidden characters. */
	isSummaryWhole: z.boolean(),
	questions: z.nullable(z.array(questionSchema)),
});

export type OpenRequest = z.infer<typeof openRequestSchema>;

type Key = Pick<OpenRequest, 'session' | 'id'>;

/** The record goes last, so that whatever a kill leaves can still be found. */
const fileKinds = ['input', 'shown', 'answer', 'json'] as const;

export const requestsFolder = (store: string) => join(store, 'live', 'requests');

const requestFile = (store: string, {session, id}: Key, kind: (typeof fileKinds)[number]) =>
	join(requestsFolder(store), `${session}.${id}.${kind}`);

/** The screen watches the folder above, where only this shows. */
const announceChange = (store: string) => attempt(() => utimesSync(requestsFolder(store), new Date(), new Date()));

export function publishRequest(store: string, request: OpenRequest, input: string): void {
	writeWhole(requestFile(store, request, 'input'), input);
	writeWhole(requestFile(store, request, 'json'), JSON.stringify(request));
	announceChange(store);
}

export function withdrawRequest(store: string, request: Key): void {
	for (const kind of fileKinds) rmSync(requestFile(store, request, kind), {force: true});
	announceChange(store);
}

function readRecords(store: string, prefix = ''): OpenRequest[] {
	const folder = requestsFolder(store);
	const names = listFolder(folder).filter(name => name.startsWith(prefix) && name.endsWith('.json'));
	return names.flatMap(name => readJson(join(folder, name), openRequestSchema) ?? []);
}

/** A session's requests whose hooks still wait, oldest first. */
export function listOpenRequests(store: string, session: string): OpenRequest[] {
	const open = readRecords(store, `${session}.`).filter(({hook}) => isAlive(hook));
	return open.sort((one, other) => one.at - other.at);
}

/** Clears away what hooks left that were killed outright. */
export function dropDeadRequests(store: string): void {
	for (const request of readRecords(store)) if (!isAlive(request.hook)) withdrawRequest(store, request);
}

/** All that the agent gave its hook. */
export const readRequestInput = (store: string, request: Key) => readText(requestFile(store, request, 'input'));

export const markShown = (store: string, request: Key) => writeWhole(requestFile(store, request, 'shown'), '');

export const wasShown = (store: string, request: Key) => tryStat(requestFile(store, request, 'shown')) !== undefined;

export const leaveAnswer = (store: string, request: Key, answer: Answer) =>
	writeWhole(requestFile(store, request, 'answer'), JSON.stringify(answer));

export function readLeftAnswer(store: string, request: Key): Answer | undefined {
	const path = requestFile(store, request, 'answer');
	return tryStat(path) && readJson(path, answerSchema);
}
