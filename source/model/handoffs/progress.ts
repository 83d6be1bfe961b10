import {join} from 'node:path';
import * as z from 'zod/mini';
import type {Project} from '../../store/project.js';
import {attempt, readJson, remove, writeWhole} from '../../system/files.js';

const progressSchema = z.object({characters: z.number()});

const progressPath = (project: Project, handoff: string) => join(project.store, 'live', `${handoff}.progress`);

/** How many characters a running scribe has produced. */
export const readProgress = (project: Project, handoff: string) =>
	readJson(progressPath(project, handoff), progressSchema)?.characters ?? 0;

export function writeProgress(project: Project, handoff: string, characters: number): void {
	attempt(() => writeWhole(progressPath(project, handoff), JSON.stringify({characters})));
}

export const clearProgress = (project: Project, handoff: string) => remove(progressPath(project, handoff));
