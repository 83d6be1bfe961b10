// A transfer is what the user asked of a handoff that involves another machine, and how far that has got.
// It is kept on the machine where the command was typed, since only that one can reach the others.

import {join} from 'node:path';
import * as z from 'zod/mini';
import {hideFlags, revealFlags} from '../../store/hidden-flags.js';
import {readMachines} from '../../store/machines.js';
import {createStore, exclusively, type Project} from '../../store/project.js';
import {attempt, listFolder, readJson, remove, writeWhole} from '../../system/files.js';
import {idSchema} from '../../system/ids.js';
import {isAlive, processSchema} from '../../system/process.js';
import {arrivalSchema} from './remote.js';

const text = z.optional(z.string());
const flag = z.optional(z.boolean());

/** What the source's machine is asked for. */
export const writingSchema = z.object({
	source: z.string(),
	goal: text,
	notes: text,
	task: text,
	from: text,
	noModel: flag,
	stopSource: flag,
	/** An agent gave the goal and the notes. */
	byAgent: flag,
});

/** What the receiver's machine is asked for. */
export const openingSchema = z.object({name: text, args: z.optional(z.array(z.string())), agent: text});
export const transferOptionsSchema = z.extend(openingSchema, {worktree: text, withChanges: flag});

const transferSchema = z.object({
	v: z.literal(1),
	/** The handoff's id. */
	id: idSchema,
	task: text,
	/** The names of two machines. Null is this one. */
	from: z.nullable(z.string()),
	to: z.nullable(z.string()),
	/** A digest of the fork that was asked for, by which the same fork is known again. */
	key: text,
	/** Kept until the source's machine has recorded the handoff. */
	writing: z.optional(writingSchema),
	/** These are kept with the handoff there, as a fork's are. Those of an `open` are for one receiver. */
	wishes: transferOptionsSchema,
	opening: z.optional(openingSchema),
	open: z.boolean(),
	/** How many receipts the handoff had there before. The transfer is over when it has more. */
	receiptsBefore: z.int(),
	/** The process that carries it; or one that `onlyAsks` for a receipt. */
	worker: z.optional(z.object({process: processSchema, onlyAsks: z.boolean()})),
	/** What is being done, in words. It stays if that fails, or the worker is killed. */
	step: text,
	/** The other machine has been asked to take it, so a receipt may come. */
	isHandedOver: flag,
	/** This try has started its receiver, or found it started. */
	isOpened: flag,
	arrival: z.optional(arrivalSchema),
	failure: z.optional(z.object({code: z.string(), message: z.string(), hint: z.string()})),
	/** The user was last told that it failed, and may well run the same command again. */
	wasCut: flag,
	/** The source's machine has the receipt. */
	isOver: flag,
	/** When the user last asked for it, or it ended; and when a receipt was last asked for. */
	at: z.number(),
	askedAt: z.optional(z.number()),
});

export type Writing = z.infer<typeof writingSchema>;
export type TransferOptions = z.infer<typeof transferOptionsSchema>;
export type OpeningOptions = z.infer<typeof openingSchema>;
export type Transfer = z.infer<typeof transferSchema>;

const transfersFolder = (project: Project) => join(project.store, 'trips');
const transferPath = (project: Project, id: string) => join(transfersFolder(project), `${id}.json`);

function mapFlags(transfer: Transfer, change: (flags: string[]) => string[]): Transfer {
	const map = <Asked extends OpeningOptions>(asked: Asked) =>
		asked.args ? {...asked, args: change(asked.args)} : asked;
	return {...transfer, wishes: map(transfer.wishes), opening: transfer.opening && map(transfer.opening)};
}

/** A value that is lost keeps its mark, which the receiver's machine refuses. */
export function readTransfer(project: Project, id: string): Transfer | undefined {
	const transfer = idSchema.safeParse(id).success ? readJson(transferPath(project, id), transferSchema) : undefined;
	return transfer && mapFlags(transfer, flags => attempt(() => revealFlags(flags)) ?? flags);
}

export const listTransfers = (project: Project) =>
	listFolder(transfersFolder(project)).flatMap(name => readTransfer(project, name.replace(/\.json$/, '')) ?? []);

export const removeTransfer = (project: Project, id: string) => remove(transferPath(project, id));

/** `change` gets the transfer as it is, if there is one, and returns nothing to leave it so. */
export function changeTransfer(project: Project, id: string, change: (transfer?: Transfer) => Transfer | undefined) {
	createStore(project);
	return exclusively(project, 'trips', () => {
		const before = readTransfer(project, id);
		const after = change(before);
		const stored = after && mapFlags(after, flags => hideFlags(project, flags));
		if (stored) writeWhole(transferPath(project, id), JSON.stringify(stored), {durable: before === undefined});
		return after ?? before;
	});
}

export const isTransferring = ({worker}: Transfer) =>
	worker !== undefined && !worker.onlyAsks && isAlive(worker.process);

/** An end of the transfer that has been removed from the project. */
export const findLostMachine = (project: Project, {from, to}: Transfer) =>
	[from, to].find(end => end !== null && !readMachines(project).some(({name}) => name === end));

/** Why a transfer has stopped short, if it has. */
export function findTransferFailure(transfer: Transfer): Transfer['failure'] {
	if (transfer.isOver || isTransferring(transfer)) return undefined;
	if (transfer.failure || transfer.step === undefined) return transfer.failure;
	const message = `the process that carried it was ended while ${transfer.step}`;
	return {code: 'handoff-failed', message, hint: `run \`forkline retry ${transfer.id}\``};
}
