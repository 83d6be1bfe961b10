import {join} from 'node:path';
import * as z from 'zod/mini';
import {folderKey} from '../../store/project.js';
import {readJson, writeWhole} from '../../system/files.js';
import {stateHome} from '../../system/home.js';
import {templateSchema} from './template.js';

/** Auto-clear for one folder. It holds a copy of the template, so no later change to a file alters what is run. */
const optInSchema = z.object({
	v: z.literal(1),
	folder: z.string(),
	on: z.boolean(),
	terminal: z.string(),
	template: templateSchema,
	changedAt: z.number(),
	/** The last test since the last change. */
	test: z.optional(z.object({passed: z.boolean(), detail: z.string()})),
});

export type OptIn = z.infer<typeof optInSchema>;

const optInPath = (folder: string) => join(stateHome(), 'autoclear', `${folderKey(folder)}.json`);

export const readOptIn = (folder: string) => readJson(optInPath(folder), optInSchema);

export function writeOptIn(optIn: OptIn): void {
	writeWhole(optInPath(optIn.folder), JSON.stringify(optIn), {durable: true});
}

export const isActive = (optIn: OptIn | undefined) => optIn?.on === true && optIn.test?.passed === true;
