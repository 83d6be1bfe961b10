// What a machine records of a handoff that it sent to another, or got from one. The handoff has the same id on both.
import * as z from 'zod/mini';
import {type Identity, identitySchema, readMachines} from '../../store/machines.js';
import type {Project} from '../../store/project.js';
import {attempt} from '../../system/files.js';
import {idSchema as id} from '../../system/ids.js';
import {printable} from '../../text/printable.js';
import type {Session} from '../sessions/session.js';

export const boundedText = (longest: number) => z.string().check(z.maxLength(longest));
export const boundedList = <Item>(item: z.ZodMiniType<Item>, most: number) => z.array(item).check(z.maxLength(most));
export const objectIdSchema = z.string().check(z.regex(/^([0-9a-f]{40}|[0-9a-f]{64})$/));
export const sumSchema = z.string().check(z.regex(/^[0-9a-f]{64}$/));

/** A path from the top of a worktree that, links aside, stays inside it. */
export const isInnerPath = (path: string) =>
	!path.startsWith('/') && !path.includes('\0') && !path.split('/').some(part => /^(\.\.|\.git)$/i.test(part));

const shown = (longest: number) => z.pipe(boundedText(longest), z.transform(printable));
const path = shown(4096);
const innerPath = boundedText(4096).check(z.refine(isInnerPath));
const branch = shown(1000);
const remoteSessionSchema = z.object({id, name: shown(400)});

export const longestLine = 200;

export const mostModes = 5000;

/** The code that goes with a handoff. */
const workSchema = z.lazy(() =>
	z.object({
		head: objectIdSchema,
		/** The uncommitted work, as the trees of the index and of the files. */
		changes: z.optional(z.object({index: objectIdSchema, files: objectIdSchema})),
		/** The uncommitted files, and their folders, that not everyone may read. */
		modes: z.optional(boundedList(z.object({path: innerPath, mode: z.int()}), mostModes)),
		/** The edited files that git has been told to overlook. */
		marked: z.optional(
			boundedList(z.object({path: innerPath, mark: z.enum(['skip-worktree', 'assume-unchanged'])}), mostModes),
		),
		/** How many uncommitted files stayed behind. */
		leftBehind: z.int(),
		/** The uncommitted files that a sidecar knows only by their times, and that were still as it has them. */
		largeFiles: boundedList(innerPath, 200),
		/** The branches that the new one could be landed on, the best first. */
		bases: boundedList(branch, 2),
		subfolder: innerPath,
	}),
);

/** What the source's machine says of a handoff. Its paths are that machine's, and are only ever shown. */
export const pastSchema = z.lazy(() =>
	z.object({
		root: path,
		worktree: path,
		/** The sum of the document as it was sent. */
		sum: sumSchema,
		hasSidecar: z.boolean(),
		/** It was `untrusted` there. */
		wasDistrusted: z.boolean(),
		/** The sessions of its line of work, and the handoffs before it, oldest first. */
		sessions: boundedList(z.extend(remoteSessionSchema, {until: z.number()}), longestLine),
		handoffs: boundedList(id, longestLine),
		/** What its source might not do. A receiver of the same agent takes from this only what restricts it. */
		limits: z.optional(
			z.object({
				agent: boundedText(100),
				mode: z.optional(boundedText(100)),
				flags: boundedList(boundedText(100_000), 200),
			}),
		),
		work: workSchema,
	}),
);

/** Where a handoff comes from. It has a `past` once it has arrived. */
export const originSchema = z.object({
	machine: identitySchema,
	/** Someone shared it. The `machine` is then the share's id and their name, and `sum` is that of its parcel. */
	share: z.optional(z.object({sum: sumSchema})),
	source: z.optional(remoteSessionSchema),
	/** This machine did not ask for it. */
	isUnasked: z.optional(z.boolean()),
	/** The name that the user gave for its branch. */
	wantedBranch: z.optional(branch),
	past: z.optional(pastSchema),
});

/** What the machine that a handoff was sent to has said of it. */
export const arrivalSchema = z.object({
	/** The document's path there, and its sum when it came. */
	path,
	sum: z.optional(sumSchema),
	branch: z.optional(branch),
	folder: z.optional(path),
	/** It came unasked, and waits there until someone opens it. */
	isHeld: z.optional(z.boolean()),
	receiver: z.optional(remoteSessionSchema),
	/** The dialog that the receiver waits at. */
	waitingFor: z.optional(shown(400)),
	/** For each receiver there that got the first line, when. */
	receipts: boundedList(z.object({session: id, at: z.number(), hookOnly: z.boolean()}), 1000),
	failure: z.optional(shown(4000)),
});

export type Work = z.infer<typeof workSchema>;
export type Past = z.infer<typeof pastSchema>;
export type Origin = z.infer<typeof originSchema>;
export type Arrival = z.infer<typeof arrivalSchema>;

/** The fold gives a receiver the origin of its handoff, so that a session can be shown without the journal. */
export type Receiving = Session & {readonly origin?: Pick<Origin, 'machine' | 'source'>};

/** A session of another machine, whose conversation came with a handoff, has no folder here. */
export const isRemoteSession = ({cwd}: Session) => cwd === '';

/** This project's name for a machine, else that machine's host name. */
export function nameMachine(project: Project, {id: machineId, label}: Identity): string {
	return attempt(() => readMachines(project))?.find(machine => machine.id === machineId)?.name ?? printable(label);
}
