import {join} from 'node:path';
import * as z from 'zod/mini';
import {readBlobIds} from '../../git/history.js';
import {fingerprintFile} from '../../git/snapshot.js';
import {byType, defineLog} from '../../store/log.js';
import {createStore, type Project} from '../../store/project.js';

const trackedSchema = z.object({type: z.literal('document.tracked'), contents: z.array(z.string())});

const trustLog = defineLog<z.infer<typeof trackedSchema>, {contents: string[]}>({
	schemas: byType([trackedSchema]),
	empty: () => ({contents: []}),
	apply: (state, fact) => state.contents.push(...fact.contents),
});

const pathOf = (project: Project) => join(project.store, 'trust.jsonl');

/** Trust is in a content, not a path: what someone else commits over a tracked document is not trusted. */
export async function readTrust(project: Project, document: string) {
	const {working, committed} = await readBlobIds(document);
	const contents = [fingerprintFile(document), working, committed].filter(content => content !== undefined);
	const trusted = trustLog.read(pathOf(project)).state.contents;
	return {committed: committed !== undefined, tracked: contents.some(content => trusted.includes(content)), contents};
}

export async function track(project: Project, document: string): Promise<void> {
	const {contents} = await readTrust(project, document);
	createStore(project);
	trustLog.append(pathOf(project), [{type: 'document.tracked', contents}]);
}
