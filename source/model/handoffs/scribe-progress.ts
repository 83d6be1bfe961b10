import {writeFileSync} from 'node:fs';
import {join} from 'node:path';
import * as z from 'zod/mini';
import type {Project} from '../../store/project.js';
import {attempt, readJson, remove, writeWhole} from '../../system/files.js';

const progressSchema = z.object({characters: z.number(), retrying: z.optional(z.string())});

const progressPath = (project: Project, handoff: string) => join(project.store, 'live', `${handoff}.progress`);

/** How many characters a running scribe has produced. */
export const readProgress = (project: Project, handoff: string) =>
	readJson(progressPath(project, handoff), progressSchema)?.characters ?? 0;

/** The error after which a running scribe is making its request again. */
export const readRetrying = (project: Project, handoff: string) =>
	readJson(progressPath(project, handoff), progressSchema)?.retrying;

export function writeProgress(project: Project, handoff: string, progress: z.infer<typeof progressSchema>): void {
	attempt(() => writeWhole(progressPath(project, handoff), JSON.stringify(progress)));
}

const failureSchema = z.object({reason: z.string()});

const failurePath = (project: Project, handoff: string) => join(project.store, 'live', `${handoff}.failure`);

/** Enough for the longest reason, however its characters are written in JSON. */
const failureRoom = 4000;
const longestReason = 600;

/** Sets room aside in which a scribe can say why it failed, even once the disk is too full for the journal. */
export function reserveFailureNote(project: Project, handoff: string): void {
	writeWhole(failurePath(project, handoff), ' '.repeat(failureRoom));
}

/** Writes over the reserved room, which takes no more of the disk. */
export function writeFailureNote(project: Project, handoff: string, reason: string): void {
	writeFileSync(failurePath(project, handoff), JSON.stringify({reason: reason.slice(0, longestReason)}), {flag: 'r+'});
}

export const readFailureNote = (project: Project, handoff: string) =>
	readJson(failurePath(project, handoff), failureSchema)?.reason;

export function clearProgress(project: Project, handoff: string): void {
	remove(progressPath(project, handoff));
	remove(failurePath(project, handoff));
}
