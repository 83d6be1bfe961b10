import type {Command} from 'commander';
import {checkHandoff} from '../../features/handoffs/check.js';
import {findDocument} from '../../features/handoffs/find-document.js';
import {openProject} from '../../store/project.js';
import {findingLine} from '../../wording/verdict.js';
import {print} from '../shared/output.js';
import {type DocumentOptions, documentQuery, withDocumentArgument} from './document-argument.js';

export function define(command: Command): void {
	withDocumentArgument(command)
		.description('give advice on any Markdown handoff; it never fails for what it finds')
		.action(async (query: string | undefined, options: DocumentOptions) => {
			const project = openProject();
			const document = findDocument(project, documentQuery(query, options));
			const {sections, findings} = await checkHandoff(project, document, process.cwd());
			await print({sections, findings}, () => [
				`Sections: ${sections.join(', ') || 'none'}`,
				...(findings.length > 0 ? findings.map(findingLine) : ['No findings.']),
			]);
		});
}
