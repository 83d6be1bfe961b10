// What is kept of a command's meaning. A kept command is cut and on one line, so it cannot be parsed again.
import * as z from 'zod/mini';

/** What a check covers. */
export const targetSchema = z.object({
	runner: z.string(),
	folder: z.string(),
	/** The files or tests that it was given. With none, it takes them all. */
	paths: z.array(z.string()),
	/** The options that narrow it, each with its value. */
	narrowing: z.array(z.string()),
});

export const shapeSchema = z.object({
	/** `check`, `read`, or `work` for all else. */
	kind: z.string(),
	/** Running it again would change nothing. */
	isRepeatable: z.boolean(),
	/** The programs that its outcome speaks for, each with its arguments. */
	programs: z.array(z.string()),
	targets: z.array(targetSchema),
});

export type Target = z.infer<typeof targetSchema>;
export type Shape = z.infer<typeof shapeSchema>;

export const unreadShape: Shape = {kind: 'work', isRepeatable: false, programs: [], targets: []};
