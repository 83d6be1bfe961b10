// A start on another machine that got no answer may have happened. Asked for again, it is the same request.

import {join} from 'node:path';
import * as z from 'zod/mini';
import {errorCode} from '../errors.js';
import {digest} from '../git/file-state.js';
import type {Listener, Operation, Origin} from '../operation.js';
import type {Machine} from '../store/machines.js';
import {exclusively, type Project} from '../store/project.js';
import {listFolder, readJson, remove, writeWhole} from '../system/files.js';
import {idSchema, newId} from '../system/ids.js';
import {isAlive, processSchema, thisProcess} from '../system/process.js';
import {day, isWithin} from '../text/time.js';

/** `key` is a digest of what was asked for, and `process` the one that still waits for the answer. */
const startSchema = z.object({
	v: z.literal(1),
	id: idSchema,
	key: z.string(),
	at: z.number(),
	process: z.optional(processSchema),
});

type Start = z.infer<typeof startSchema>;

const startsFolder = ({store}: Project) => join(store, 'starts');
const startPath = (project: Project, id: string) => join(startsFolder(project), `${id}.json`);
const writeStart = (project: Project, start: Start) => writeWhole(startPath(project, start.id), JSON.stringify(start));

/** Call it under the lock. */
function claimStart(project: Project, key: string): Start {
	const folder = startsFolder(project);
	const starts = listFolder(folder).flatMap(name => readJson(join(folder, name), startSchema) ?? []);
	const now = Date.now();
	const isRecent = ({at}: Start) => isWithin(day, at, now);
	for (const old of starts.filter(each => !isRecent(each))) remove(startPath(project, old.id));
	const earlier = starts.find(each => each.key === key && isRecent(each) && !(each.process && isAlive(each.process)));
	const start = {v: 1, id: earlier?.id ?? newId(), key, at: now, process: thisProcess()} as const;
	writeStart(project, start);
	return start;
}

/** `ask` gives the remote side the id of the request, for which that starts at most one session. */
async function startOnce<T>(project: Project, asked: unknown, ask: (request: string) => Promise<T>): Promise<T> {
	const start = await exclusively(project, 'starts', () => claimStart(project, digest(JSON.stringify(asked))));
	try {
		const answer = await ask(start.id);
		remove(startPath(project, start.id));
		return answer;
	} catch (error) {
		// No other error says what came of an earlier try.
		if (errorCode(error) === 'started-before') remove(startPath(project, start.id));
		else writeStart(project, {...start, process: undefined});
		throw error;
	}
}

/** Calls an operation on another machine. One that starts a session is known there again, if it is repeated after a cut. */
export function callOnce<Input, Output, Piece>(
	{project, remotes}: Origin,
	machine: Machine,
	asked: Operation<Input, Output, Piece>,
	input: Input,
	listener: Listener<Piece>,
): Promise<Output> {
	const ask = (request?: string) => remotes.call(machine, asked, input, {...listener, request});
	return asked.effect === 'starts' ? startOnce(project, [machine.id, asked.name, input], ask) : ask();
}
