// What the user has agreed to for a folder: that auto-clear is on, and the commands that type into its terminal.

import {join} from 'node:path';
import * as z from 'zod/mini';
import type {Mod} from '../../agents/agent.js';
import {getAgent} from '../../agents/registry.js';
import {ForklineError} from '../../errors.js';
import {readRunStatus} from '../../model/sessions/run-status.js';
import type {Session} from '../../model/sessions/session.js';
import {folderKey, type Project} from '../../store/project.js';
import {readJson, tryStat, writeWhole} from '../../system/files.js';
import {stateHome} from '../../system/home.js';
import {readUsersJson} from '../../system/json-file.js';

const argv = z.array(z.string()).check(z.minLength(1));

/** `type` puts `{text}` in the terminal, `submit` presses Enter, and `read` prints the screen. */
const templateSchema = z.object({type: argv, submit: z.optional(argv), read: z.optional(argv)});

export type Template = z.infer<typeof templateSchema>;

const fileSchema = z.union([
	z.strictObject(templateSchema.shape),
	z.pipe(
		argv,
		z.transform((type): Template => ({type})),
	),
	z.pipe(
		z.tuple([argv, z.optional(argv)]),
		z.transform(([type, submit]): Template => ({type, submit})),
	),
]);

export function readTemplateFile(path: string): Template {
	const hint = 'write it like {"type": ["program", "{text}"], "submit": ["program", "Enter"]}';
	const refuse = (cause: string) => new ForklineError('bad-template', `${path} ${cause}`, hint);
	if (!tryStat(path)?.isFile()) throw refuse('is not a file');
	const template = fileSchema.safeParse(readUsersJson(path, refuse)).data;
	if (template?.type.some(argument => argument.includes('{text}'))) return template;
	throw refuse(
		template ? 'has no {text} to type' : 'is not a template: commands are JSON lists of arguments, never one string',
	);
}

/** Auto-clear for one folder. It holds a copy of the template, so no later change to a file alters what is run. */
const optInSchema = z.object({
	v: z.literal(1),
	folder: z.string(),
	on: z.boolean(),
	terminal: z.string(),
	template: templateSchema,
	changedAt: z.number(),
	/** The last test since the last change. */
	test: z.optional(z.object({passed: z.boolean(), detail: z.string()})),
});

export type OptIn = z.infer<typeof optInSchema>;

const optInPath = (folder: string) => join(stateHome(), 'autoclear', `${folderKey(folder)}.json`);

export const readOptIn = (folder: string) => readJson(optInPath(folder), optInSchema);

export function writeOptIn(optIn: OptIn): void {
	writeWhole(optInPath(optIn.folder), JSON.stringify(optIn), {durable: true});
}

export const isActive = (optIn: OptIn | undefined) => optIn?.on === true && optIn.test?.passed === true;

/** A session's mod, if it has loaded. */
export async function findMod({store}: Project, {agent, run}: Session): Promise<Mod | undefined> {
	const status = run && readRunStatus(store, run.id);
	const mod = await getAgent(agent).mod?.();
	return status && mod?.hasLoaded(store, status) ? mod : undefined;
}

export async function canAutoclear(project: Project, session: Session): Promise<boolean> {
	const optIn = readOptIn(session.cwd);
	return isActive(optIn) || (optIn?.on === true && (await findMod(project, session)) !== undefined);
}
