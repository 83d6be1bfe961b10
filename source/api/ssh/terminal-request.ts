import * as z from 'zod/mini';

const word = z.string().check(z.maxLength(4096));

/** What the user wants a far machine to show on this terminal. */
export const terminalRequestSchema = z.discriminatedUnion('kind', [
	z.object({kind: z.literal('attach'), session: word}),
	z.object({kind: z.literal('shell'), session: z.optional(word)}),
	z.object({kind: z.literal('edit'), handoff: word}),
]);
export type TerminalRequest = z.infer<typeof terminalRequestSchema>;

const binding = z.object({table: word, key: word, command: word, line: word});

/** The user's terminal. `outerKeys` are those of a tmux around it, which sees each key before the far machine does. */
export const terminalSchema = z.object({
	hasTrueColour: z.boolean(),
	/** The `keys` setting of the machine that has the keyboard. */
	keys: z.optional(z.record(word, z.union([word, z.array(word)]))),
	outerKeys: z.optional(
		z.object({prefix: word, prefix2: word, 'key-table': word, bindings: z.array(binding).check(z.maxLength(5000))}),
	),
});
export type NearTerminal = z.infer<typeof terminalSchema>;

export const ticketPattern = /^[0-9a-f]{32}$/;
