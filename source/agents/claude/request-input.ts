// What a tool's input asks for. A field that is not known here is shown as it is, so none is ever left out.

import {isAbsolute, relative, resolve} from 'node:path';
import * as z from 'zod/mini';
import type {Question} from '../../model/requests/request.js';
import {readText, tryStat} from '../../system/files.js';
import type {RequestPart} from '../agent.js';

export const requestInputSchema = z.object({
	cwd: z.string(),
	transcript_path: z.string(),
	tool_name: z.string(),
	tool_input: z.record(z.string(), z.unknown()),
	permission_suggestions: z.catch(z.optional(z.array(z.unknown())), undefined),
	/** These two are there if a subagent asks. */
	agent_id: z.optional(z.string()),
	agent_type: z.optional(z.string()),
});

export type RequestInput = z.infer<typeof requestInputSchema>;

export const planTool = 'ExitPlanMode';
export const questionTool = 'AskUserQuestion';

const textOrEmpty = z.catch(z.string(), '');

const questionsSchema = z
	.array(
		z.object({
			question: z.string(),
			header: textOrEmpty,
			multiSelect: z.catch(z.boolean(), false),
			options: z.array(z.object({label: z.string(), description: textOrEmpty, preview: z.optional(z.string())})),
		}),
	)
	.check(z.minLength(1));

export function listQuestions({tool_name: tool, tool_input: input}: RequestInput): Question[] | null {
	return tool === questionTool ? (questionsSchema.safeParse(input.questions).data ?? null) : null;
}

type Fields = RequestInput['tool_input'];

/** The heart of a request, and the fields that it does not cover. */
type Reading = {gist?: string; rest: Fields; describe(): RequestPart[]};

const largestFile = 4 * 1024 * 1024;

function readFileToChange(path: string): string | undefined {
	const stat = tryStat(path);
	return stat?.isFile() && stat.size <= largestFile ? readText(path) : undefined;
}

function shortenPath(path: string, cwd: string): string {
	const inside = relative(cwd, resolve(cwd, path));
	return inside.startsWith('..') || isAbsolute(inside) ? path : inside;
}

function readCommand({tool_input: {command, description, timeout, ...rest}, cwd}: RequestInput): Reading | undefined {
	if (typeof command !== 'string') return undefined;
	const describe = (): RequestPart[] => [
		{kind: 'text', label: `Wants to run, in ${cwd}`, text: command},
		...describeFields({'Its own description': description, 'Time limit, in milliseconds': timeout}),
	];
	return {gist: command, rest, describe};
}

function readEdit({tool_input: input, cwd}: RequestInput): Reading | undefined {
	const {file_path: path, old_string: old, new_string: fresh, replace_all: isEverywhere, ...rest} = input;
	if (typeof path !== 'string' || typeof old !== 'string' || typeof fresh !== 'string') return undefined;
	const name = shortenPath(path, cwd);
	const scope = isEverywhere ? ', at every match' : '';
	const describe = (): RequestPart[] => {
		const label = `Wants to edit ${name}${scope}`;
		const before = readFileToChange(resolve(cwd, path));
		if (!old || !before?.includes(old)) return [{kind: 'change', label, before: old, after: fresh}];
		const after = isEverywhere ? before.replaceAll(old, () => fresh) : before.replace(old, () => fresh);
		return [{kind: 'change', label, before, after}];
	};
	return {gist: `${name}${scope}: ${old} → ${fresh}`, rest, describe};
}

function readWrite({tool_input: {file_path: path, content, ...rest}, cwd}: RequestInput): Reading | undefined {
	if (typeof path !== 'string' || typeof content !== 'string') return undefined;
	const name = shortenPath(path, cwd);
	const describe = (): RequestPart[] => {
		const before = readFileToChange(resolve(cwd, path));
		const verb = tryStat(resolve(cwd, path)) ? 'overwrite' : 'create';
		const change = {kind: 'change', label: `Wants to ${verb} ${name}`, before: before ?? '', after: content} as const;
		if (verb === 'create' || before !== undefined) return [change];
		return [
			{kind: 'note', text: 'What the file holds now is too large or cannot be read. All of it would go.'},
			change,
		];
	};
	return {gist: `${name}: ${content}`, rest, describe};
}

function readPlan({tool_input: {plan, planFilePath, ...rest}}: RequestInput): Reading | undefined {
	if (typeof plan !== 'string') return undefined;
	const describe = (): RequestPart[] => [
		{kind: 'text', label: 'Wants to carry out this plan', text: plan},
		...describeFields({'Saved in': planFilePath}),
		{kind: 'note', text: 'If you allow it, the session goes on in manual mode, and asks before edits.'},
	];
	return {gist: plan, rest, describe};
}

function readQuestions(input: RequestInput): Reading | undefined {
	const gist = listQuestions(input)
		?.map(({question}) => question)
		.join(' ');
	return gist === undefined ? undefined : {gist, rest: {}, describe: () => []};
}

const readers = new Map([
	['Bash', readCommand],
	['PowerShell', readCommand],
	['Edit', readEdit],
	['Write', readWrite],
	[planTool, readPlan],
]);

function read(input: RequestInput): Reading {
	const reader = readers.get(input.tool_name) ?? readQuestions;
	const describe = (): RequestPart[] => [{kind: 'text', label: 'Wants to use the tool', text: input.tool_name}];
	return reader(input) ?? {rest: input.tool_input, describe};
}

const writeValue = (value: unknown, indent?: number) =>
	typeof value === 'string' ? value : JSON.stringify(value, undefined, indent);

function describeFields(fields: Fields): RequestPart[] {
	const given = Object.entries(fields).filter(([, value]) => value !== undefined);
	return given.map(([label, value]) => ({kind: 'text', label, text: writeValue(value, 2)}));
}

export function writeGist(input: RequestInput): string {
	const {gist, rest} = read(input);
	const fields = Object.entries(rest).map(([name, value]) => `${name}: ${writeValue(value)}`);
	if (gist === undefined) return fields.join(', ');
	return fields.length > 0 ? `${gist} (${fields.join(', ')})` : gist;
}

export function describeRequest(input: RequestInput): RequestPart[] {
	const {describe, rest} = read(input);
	const subagentNote: RequestPart[] = input.agent_id
		? [{kind: 'note', text: `A subagent asks: ${input.agent_type}`}]
		: [];
	return [...subagentNote, ...describe(), ...describeFields(rest)];
}
