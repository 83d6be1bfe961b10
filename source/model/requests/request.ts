// A request is open for as long as its hook waits. Its files are private, and go when the hook ends.

import {rmSync, utimesSync} from 'node:fs';
import {join} from 'node:path';
import * as z from 'zod/mini';
import type {Project} from '../../store/project.js';
import {attempt, listFolder, readJson, readText, tryStat, writeWhole} from '../../system/files.js';
import {idSchema} from '../../system/ids.js';
import {isAlive, isSameProcess, processSchema} from '../../system/process.js';
import type {Session} from '../sessions/session.js';

const optionSchema = z.object({label: z.string(), description: z.string(), preview: z.optional(z.string())});

const questionSchema = z.object({
	question: z.string(),
	header: z.string(),
	multiSelect: z.boolean(),
	options: z.array(optionSchema),
});

export type Question = z.infer<typeof questionSchema>;

/** `choices` has a list for each question: the labels that were chosen, or the user's own words. */
export const answerSchema = z.discriminatedUnion('kind', [
	/** `lasting` is the index of one of the agent's own offers not to ask again. */
	z.object({kind: z.literal('allow'), lasting: z.optional(z.int())}),
	z.object({kind: z.literal('deny'), reason: z.optional(z.string())}),
	z.object({kind: z.literal('choose'), choices: z.array(z.array(z.string()))}),
]);

export type Answer = z.infer<typeof answerSchema>;

/** Where a conversation will show what came of an answer: from an offset on, at one of some tool calls. */
export const answerPositionSchema = z.object({transcript: z.string(), offset: z.number(), calls: z.array(z.string())});

export type AnswerPosition = z.infer<typeof answerPositionSchema>;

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

/** They go in this order: the input first, as the sign of a withdrawal, and the record last, so that what a kill leaves is found. */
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

/** The hook may withdraw its request at any moment, and nothing else would clear away a file that came after that. */
function addFile(store: string, request: Key, kind: 'shown' | 'answer', content: string): void {
	writeWhole(requestFile(store, request, kind), content);
	if (!tryStat(requestFile(store, request, 'input'))) withdrawRequest(store, request);
}

export const markShown = (store: string, request: Key) => addFile(store, request, 'shown', '');

export const wasShown = (store: string, request: Key) => tryStat(requestFile(store, request, 'shown')) !== undefined;

export const leaveAnswer = (store: string, request: Key, answer: Answer) =>
	addFile(store, request, 'answer', JSON.stringify(answer));

export function readLeftAnswer(store: string, request: Key): Answer | undefined {
	const path = requestFile(store, request, 'answer');
	return tryStat(path) && readJson(path, answerSchema);
}

export type RequestView = Pick<OpenRequest, 'id' | 'tool' | 'summary' | 'questions'>;

export const requestView = ({id, tool, summary, questions}: OpenRequest): RequestView => ({
	id,
	tool,
	summary,
	questions,
});

/** A session's open requests, oldest first. Those of a process that it has left do not count. */
export const listRequests = ({store}: Project, {id, run}: Session) =>
	listOpenRequests(store, id).filter(({asker}) => isSameProcess(asker, run?.process));

/** The oldest of a live session's open requests. */
export function readRequestView(project: Project, session: Session): RequestView | null {
	const [oldest] = listRequests(project, session);
	return oldest ? requestView(oldest) : null;
}
