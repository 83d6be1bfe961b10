// The sessions on other machines that want the user. For each open screen, a file has those that its links see.
import {join} from 'node:path';
import * as z from 'zod/mini';
import {wants} from '../../model/sessions/attention.js';
import {attempt, listFolder, readJson, remove, writeWhole} from '../../system/files.js';
import {stateHome} from '../../system/home.js';
import {isAlive, processSchema, thisProcess} from '../../system/process.js';

/** Only a want that `isNews` is announced by a bell or a notice. */
const remoteWantSchema = z.object({
	store: z.string(),
	project: z.string(),
	session: z.string(),
	name: z.string(),
	want: z.enum(wants),
	since: z.number(),
	isNews: z.boolean(),
});
export type RemoteWant = z.infer<typeof remoteWantSchema>;

const fileSchema = z.object({v: z.literal(1), process: processSchema, wants: z.array(remoteWantSchema)});

const folder = () => join(stateHome(), 'far-wants');

export function writeRemoteWants(remoteWants: RemoteWant[]): void {
	const path = join(folder(), `${process.pid}.json`);
	if (remoteWants.length === 0) remove(path);
	else writeWhole(path, JSON.stringify({v: 1, process: thisProcess(), wants: remoteWants}));
}

/** What a process that was killed has left is no longer known to be true, and is removed. */
export function readRemoteWants(): RemoteWant[] {
	const bySession = new Map<string, RemoteWant>();
	for (const path of listFolder(folder()).map(name => join(folder(), name))) {
		const file = readJson(path, fileSchema);
		if (file && !isAlive(file.process)) attempt(() => remove(path));
		else for (const want of file?.wants ?? []) bySession.set(`${want.store} ${want.session}`, want);
	}
	return [...bySession.values()];
}
