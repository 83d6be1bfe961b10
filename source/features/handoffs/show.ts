import * as z from 'zod/mini';
import {readDocument} from '../../documents/parse/read.js';
import {redact} from '../../documents/secrets/redact.js';
import {operation} from '../../operation.js';
import * as safe from '../../remote/schemas.js';
import {joinLines, printableLines} from '../../text/printable.js';
import {isUser, whoIsCalling} from '../../tracker/who-is-calling.js';
import {documentFields, documentQuery, generationField} from './fields.js';
import {findDocument} from './find-document.js';
import {findGenerationPath} from './history.js';
import {renderDocument} from './render.js';

export const show = operation({
	name: 'handoff show',
	summary: 'print a document: rendered at a terminal, else as Markdown',
	input: z.object({...documentFields(), generation: generationField('--generation <n>', 'an earlier generation')}),
	output: () => z.object({path: safe.line, document: safe.text}),
	effect: 'reads',
	offeredTo: ['shell', 'screen', 'remote'],
	async run({project, folder, caller}, {generation, ...input}) {
		const isAgent = caller.via !== 'screen' && !isUser(whoIsCalling());
		const found = findDocument(project, {...documentQuery(folder, input), ownOnly: isAgent});
		const path = generation === undefined ? found.path : findGenerationPath(project, found, generation);
		const text = readDocument(path);
		return {path, document: isAgent ? await redact(text) : text};
	},
	text: ({document}) => printableLines(document.trimEnd()),
	async shell(shell) {
		const output = await shell.run();
		if (!process.stdout.isTTY || shell.wantsJson) return shell.show(output);
		await shell.write(joinLines(renderDocument(output.document)));
	},
});
