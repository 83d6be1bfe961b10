import {readFileSync} from 'node:fs';
import * as z from 'zod/mini';
import {ForklineError} from '../errors.js';
import {attempt, parseJson, statOf} from '../store/files.js';
import {decodeText} from '../text/decode.js';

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
	const text = statOf(path)?.isFile() ? attempt(() => decodeText(readFileSync(path))) : undefined;
	const template = parseJson(text ?? '', fileSchema);
	if (template?.type.some(argument => argument.includes('{text}'))) return template;
	const cause =
		text === undefined
			? 'cannot be read'
			: template
				? 'has no {text} to type'
				: 'is not a template: commands are JSON lists of arguments, never one string';
	throw new ForklineError(
		'bad-template',
		`${path} ${cause}`,
		'write it like {"type": ["program", "{text}"], "submit": ["program", "Enter"]}',
	);
}
