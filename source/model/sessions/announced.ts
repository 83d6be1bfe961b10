// What the attached terminals were last told, across all projects. There is no such file before the first attach.
import {join} from 'node:path';
import * as z from 'zod/mini';
import {readJson, writeWhole} from '../../system/files.js';
import {stateHome} from '../../system/home.js';

/** `occasion` tells one want of a session from its next. */
const wantSchema = z.object({store: z.string(), session: z.string(), name: z.string(), occasion: z.string()});

const announcedSchema = z.object({
	/** The tmux servers on which a session has been attached. */
	sockets: z.array(z.string()),
	wants: z.array(wantSchema),
});

export type Announced = z.infer<typeof announcedSchema>;

const announcedPath = () => join(stateHome(), 'announced.json');

export const readAnnounced = () => readJson(announcedPath(), announcedSchema);

export const writeAnnounced = (announced: Announced) => writeWhole(announcedPath(), JSON.stringify(announced));

export const isAnnounced = (id: string) => readAnnounced()?.wants.some(({session}) => session === id) === true;
