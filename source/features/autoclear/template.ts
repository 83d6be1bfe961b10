import * as z from 'zod/mini';
import {ForklineError} from '../../errors.js';
import {tryStat} from '../../system/files.js';
import {readUsersJson} from '../../system/json-file.js';

const argv = z.array(z.string()).check(z.minLength(1));

/** `type` puts `{text}` in the terminal, `submit` presses Enter, and `read` prints the screen. */
export const templateSchema = z.object({type: argv, submit: z.optional(argv), read: z.optional(argv)});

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
