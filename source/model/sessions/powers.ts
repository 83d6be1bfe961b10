// What the agent that asks for a session may do unasked. That session is never freer.
import * as z from 'zod/mini';
import {ForklineError} from '../../errors.js';
import {parseJson} from '../../system/files.js';

/** What the agents' permission modes have in common, from the strictest. `runs` is commands under a sandbox or a reviewer. */
export const levels = ['plans', 'asks', 'edits', 'runs', 'all'] as const;
export type Level = (typeof levels)[number];

export const isBelow = (level: Level, other: Level) => levels.indexOf(level) < levels.indexOf(other);

export const powersSchema = z.object({
	/** The caller, in a sentence. */
	caller: z.string(),
	/** Absent if Forkline cannot tell. `mode`, `flags` and `restrictions` mean something only to this agent. */
	agent: z.optional(z.string()),
	level: z.enum(levels),
	mode: z.optional(z.string()),
	flags: z.array(z.string()),
	/** Flags that say all that restricts it. They take the place of `flags` on another machine. */
	restrictions: z.array(z.string()),
	/** The digests of the rules that allow it something, and of those that limit it. */
	allowing: z.array(z.string()),
	limiting: z.array(z.string()),
});

export type Powers = z.infer<typeof powersSchema>;

/** A variable, so that a worker or a relayed command that finishes the job is held to them too. */
export const powersVariable = 'FORKLINE_CALLER_POWERS';

export function holdTo(powers: Powers): void {
	process.env[powersVariable] = JSON.stringify(powers);
}

/** Nothing, if this process works for the user. */
export function readPowers(): Powers | undefined {
	const text = process.env[powersVariable];
	const powers = text ? parseJson(text, powersSchema) : undefined;
	if (powers || !text) return powers;
	throw new ForklineError('usage', `${powersVariable} is Forkline's own variable, and cannot be read`, 'unset it');
}
