// The edge between two machines. Each keeps its own end of it, on the handoff, which has the same id on both.
import * as z from 'zod/mini';
import {type Identity, identitySchema, readMachines} from '../../store/machines.js';
import type {Project} from '../../store/project.js';
import {attempt} from '../../system/files.js';
import {idSchema as id} from '../../system/ids.js';
import type {Session} from '../sessions/session.js';

const text = (longest: number) => z.string().check(z.maxLength(longest));

export const farSessionSchema = z.object({id, name: text(400)});

/** Where a handoff came from. Its paths are the other machine's, and are only ever shown. */
export const originSchema = z.object({
	machine: identitySchema,
	source: z.optional(farSessionSchema),
	/** This machine did not ask for it. */
	isUnasked: z.optional(z.boolean()),
});

/** What the machine that a handoff was sent to has said of it. */
export const arrivalSchema = z.object({
	/** The document's path there. */
	path: text(4096),
	branch: z.optional(text(1000)),
	/** It came unasked, and waits there until someone opens it. */
	isHeld: z.optional(z.boolean()),
	receiver: z.optional(farSessionSchema),
	/** For each receiver there that got the first line, when. */
	receipts: z.record(id, z.number()),
	hookOnly: z.optional(z.array(id).check(z.maxLength(1000))),
	failure: z.optional(text(4000)),
});

export type Origin = z.infer<typeof originSchema>;
export type Arrival = z.infer<typeof arrivalSchema>;

/** The fold gives a receiver the origin of its handoff, so that a session can be shown without the journal. */
export type Receiving = Session & {readonly origin?: Origin};

/** This project's name for a machine, else that machine's host name. */
export function nameMachine(project: Project, {id: machineId, label}: Identity): string {
	return attempt(() => readMachines(project))?.find(machine => machine.id === machineId)?.name ?? label;
}
