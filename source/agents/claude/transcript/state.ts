// A conversation's present model, effort, sign-in, mode, folder and title. A transcript may be huge, so it is searched from its end and never parsed.

import {closeSync, openSync, readSync} from 'node:fs';
import * as z from 'zod/mini';
import {parseJson, readRange, tryStat} from '../../../system/files.js';

const step = 1024 * 1024;

/** Inside a JSON string these quotes would be escaped, so nothing that was said can pass for one of the marks. */
const marks = {
	turn: '"attachment":{"type":"model","identity":{"modelId":"',
	command: '"content":"<command-name>/model</command-name>',
	changed: '"content":"<local-command-stdout>Set model to',
	turnEffort: 'Z","effort":"',
	effortChanged: '"content":"<local-command-stdout>Set effort level to ',
	route: '{"type":"api-request-route",',
	mode: '"permissionMode":"',
	folder: '{"type":"relocated",',
	title: '{"type":"custom-title",',
	subject: '{"type":"ai-title",',
};

/** The offset of the last `mark` between two offsets. */
function findLast(path: string, mark: string, from: number, to: number): number | undefined {
	if (to <= from) return undefined;
	const buffer = Buffer.allocUnsafe(Math.min(step, to - from) + mark.length);
	const file = openSync(path, 'r');
	try {
		for (let end = to; end > from; end -= step) {
			const start = Math.max(from, end - step);
			const length = readSync(file, buffer, 0, Math.min(to, end + mark.length) - start, start);
			const index = buffer.subarray(0, length).lastIndexOf(mark);
			if (index >= 0) return start + index;
		}
		return undefined;
	} finally {
		closeSync(file);
	}
}

function readAt(path: string, offset: number | undefined, pattern: RegExp): string | undefined {
	if (offset === undefined) return undefined;
	return pattern.exec(readRange(path, offset, offset + 1000).toString())?.[1];
}

/**
 * The model that `/model NAME` has set since the last turn; else that of the last turn; else the one of the launch.
 * With none, Claude Code goes on with the model of the last reply.
 */
export function findPresentModel(transcript: string, launchModel: string | undefined): string | undefined {
	const size = tryStat(transcript)?.size ?? 0;
	const turn = findLast(transcript, marks.turn, 0, size);
	const turnModel = readAt(transcript, turn, /"modelId":"([^"\\]+)"/);
	const change = findLast(transcript, marks.changed, turn ?? 0, size);
	if (change === undefined) return turnModel ?? launchModel;
	const command = findLast(transcript, marks.command, turn ?? 0, change);
	return readAt(transcript, command, /^[^\n]*<command-args>([^\s<\\]+)<\/command-args>/) ?? turnModel;
}

/** The model that the user chose with `/model`, if they ever did. */
export function findChosenModel(transcript: string): string | undefined {
	const size = tryStat(transcript)?.size ?? 0;
	const change = findLast(transcript, marks.changed, 0, size);
	if (change === undefined) return undefined;
	const command = findLast(transcript, marks.command, 0, change);
	const named = readAt(transcript, command, /^[^\n]*<command-args>([^\s<\\]+)<\/command-args>/);
	// A choice from the menu is known by the next turn, and until then by its family's name.
	const used = readAt(transcript, findLast(transcript, marks.turn, change, size), /"modelId":"([^"\\]+)"/);
	const family = readAt(transcript, change, /^[^\n]{0,80}?(Opus|Sonnet|Haiku)/)?.toLowerCase();
	return named ?? used ?? family ?? 'default';
}

const routeSchema = z.object({provider: z.string(), credential: z.string()});

/** Where a conversation's requests went, and which kind of credential paid for them. */
export type Route = z.infer<typeof routeSchema>;

/** Older releases do not save it. */
export function findRoute(transcript: string): Route | undefined {
	const offset = findLast(transcript, marks.route, 0, tryStat(transcript)?.size ?? 0);
	const route = parseJson(readAt(transcript, offset, /^([^\n]*)/) ?? '', routeSchema);
	return route?.credential === 'none' ? undefined : route;
}

/** The effort that `/effort` or the menu of `/model` has set since the last reply; else that of the last reply. */
function findEffort(transcript: string, from: number, size: number): string | undefined {
	const turn = findLast(transcript, marks.turnEffort, from, size);
	const changes = [marks.effortChanged, marks.changed].flatMap(
		mark => findLast(transcript, mark, turn ?? from, size) ?? [],
	);
	const chosen = changes
		.sort((one, other) => other - one)
		.map(offset => readAt(transcript, offset, /^[^\n]*?(?:level to|with) \S*?(low|medium|x?high|max)(?![a-z])/));
	return chosen.find(Boolean) ?? readAt(transcript, turn, /^Z","effort":"(\w+)"/);
}

/** Claude Code writes these again after each turn and as it exits, so they lie near the end. */
const stateLength = 8 * step;

export function readState(transcript: string) {
	const size = tryStat(transcript)?.size ?? 0;
	function readLast(mark: string, field: string): string | undefined {
		const offset = findLast(transcript, mark, Math.max(0, size - stateLength), size);
		const json = readAt(transcript, offset, new RegExp(`"${field}":("(?:[^"\\\\]|\\\\.)*")`));
		return json === undefined ? undefined : parseJson(json, z.string());
	}
	return {
		permissionMode: readLast(marks.mode, 'permissionMode'),
		effort: findEffort(transcript, Math.max(0, size - stateLength), size),
		cwd: readLast(marks.folder, 'relocatedCwd'),
		title: readLast(marks.title, 'customTitle'),
		subject: readLast(marks.subject, 'aiTitle'),
	};
}
