// Whether a document still holds, and whether it is trusted.

import * as z from 'zod/mini';
import {readDocument} from '../../documents/parse/read.js';
import {track} from '../../documents/verdict/trust.js';
import {operation} from '../../operation.js';
import * as safe from '../../remote/schemas.js';
import {documentFields, documentQuery, statusSchema} from './fields.js';
import {findDocument} from './find-document.js';
import {verdictLines} from './text.js';
import {judgeRequested} from './verdict.js';

export const status = operation({
	name: 'handoff status',
	summary: 'give the verdict on a handoff, with every reason',
	input: z.object(documentFields()),
	output: () =>
		z.union([
			statusSchema(),
			z.object({verdict: z.enum(['missing', 'ambiguous']), reasons: safe.list(safe.line), advice: safe.line}),
		]),
	effect: 'reads',
	offeredTo: ['shell', 'remote'],
	run: ({project, folder}, input) => judgeRequested(project, documentQuery(folder, input)),
	text: output => verdictLines(output),
});

export const trust = operation({
	name: 'handoff track',
	summary: 'trust a committed or outside document, as it now reads, on this machine',
	input: z.object(documentFields()),
	output: () => z.object({path: safe.line, tracked: safe.flag}),
	effect: 'writes',
	offeredTo: ['shell', 'remote'],
	async run({project, folder}, input) {
		const {path} = findDocument(project, documentQuery(folder, input));
		// This refuses what is not a document.
		readDocument(path);
		await track(project, path);
		return {path, tracked: true};
	},
	text: ({path}) => `Trusting ${path}`,
});
