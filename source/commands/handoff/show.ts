import type {Command} from 'commander';
import {readDocument} from '../../documents/parse/read.js';
import {findDocument} from '../../features/handoffs/find-document.js';
import {findGenerationPath} from '../../features/handoffs/restore.js';
import {openProject} from '../../store/project.js';
import {printableLines} from '../../text/printable.js';
import {isUser, whoIsCalling} from '../../tracker/who-is-calling.js';
import {renderDocument} from '../../wording/document.js';
import {print, wantsJson} from '../shared/output.js';
import {type DocumentOptions, documentQuery, parseGeneration, withDocumentArgument} from './document-argument.js';

export function define(command: Command): void {
	withDocumentArgument(command)
		.description('print a document: rendered at a terminal, else as Markdown')
		.option('--generation <n>', 'an earlier generation', parseGeneration)
		.action(async (query: string | undefined, options: DocumentOptions & {generation?: number}) => {
			const project = openProject();
			const isAgent = !isUser(whoIsCalling());
			const found = findDocument(project, {...documentQuery(query, options), ownOnly: isAgent});
			const path =
				options.generation === undefined ? found.path : findGenerationPath(project, found, options.generation);
			const text = readDocument(path);
			const document = isAgent ? await (await import('../../documents/secrets/redact.js')).redact(text) : text;
			if (process.stdout.isTTY && !wantsJson()) process.stdout.write(`${renderDocument(document).join('\n')}\n`);
			else await print({path, document}, () => printableLines(document.trimEnd()));
		});
}
