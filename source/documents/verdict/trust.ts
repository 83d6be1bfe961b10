// Trust is in a content, not a path: what someone else commits over a tracked document is not trusted.

import {dirname, join} from 'node:path';
import * as z from 'zod/mini';
import {findCheckout} from '../../git/checkout.js';
import {fingerprintFile} from '../../git/file-state.js';
import {readBlobIds} from '../../git/history.js';
import type {Handoff} from '../../model/handoffs/handoff.js';
import {defineLog, type FactOf} from '../../store/log.js';
import {createStore, type Project} from '../../store/project.js';
import {gitFailureWords, tryGit} from '../try-git.js';
import type {Survey} from './survey.js';
import type {Reason} from './verdicts.js';

const trustFacts = {'document.tracked': () => ({contents: z.array(z.string())})};

const trustLog = defineLog<FactOf<typeof trustFacts>, {contents: string[]}>({
	facts: trustFacts,
	empty: () => ({contents: []}),
	apply: (state, fact) => state.contents.push(...fact.contents),
});

const trustPath = (project: Project) => join(project.store, 'trust.jsonl');

/** Each id by which a document's content is known, and what git says of the document. */
async function identify(document: string) {
	const blobs = await tryGit(() => readBlobIds(document));
	const blobIds = blobs.ok ? [blobs.value.working, blobs.value.committed] : [];
	const contents = [fingerprintFile(document), ...blobIds].filter(id => id !== undefined);
	// Outside a repository nothing is committed, so git's failure leaves no doubt there.
	const gitFailure = !blobs.ok && findCheckout(dirname(document)) ? blobs.reason : undefined;
	return {contents, isCommitted: blobs.ok && blobs.value.committed !== undefined, gitFailure};
}

/** What is known of where a document comes from. */
export type Provenance = Pick<Handoff, 'path' | 'stored' | 'origin'>;

function doubtOrigin({stored, origin}: Provenance, hasSidecar: boolean): string | undefined {
	if (origin?.isUnasked) return 'it came from another machine without this one having asked';
	if (origin?.past?.wasDistrusted) return 'it was untrusted on the machine that it came from';
	return !stored && !hasSidecar ? 'it comes from outside, with no sidecar' : undefined;
}

/** Why a document should not be acted on before the user has read it, if there is a reason. */
export async function findDistrust(
	project: Project,
	provenance: Provenance,
	hasSidecar: boolean,
	survey?: Survey,
): Promise<Reason | undefined> {
	const doubt = doubtOrigin(provenance, hasSidecar);
	if (!doubt && survey?.uncommitted.has(provenance.path)) return undefined;
	const {contents, isCommitted, gitFailure} = await identify(provenance.path);
	const trusted = trustLog.read(trustPath(project)).state.contents;
	if (contents.some(content => trusted.includes(content))) return undefined;
	const distrust = (cause: string): Reason => ({
		verdict: 'untrusted',
		text: `${cause}; read it, then run \`forkline handoff track\``,
	});
	if (isCommitted) return distrust('it is committed to git, so anyone may have written it');
	if (doubt) return distrust(doubt);
	if (gitFailure) return distrust(gitFailureWords('whether it is committed', gitFailure));
	return undefined;
}

export async function track(project: Project, document: string): Promise<void> {
	const {contents} = await identify(document);
	createStore(project);
	trustLog.append(trustPath(project), [{type: 'document.tracked', contents}]);
}
