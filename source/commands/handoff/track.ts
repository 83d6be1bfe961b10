import type {Command} from 'commander';
import {readDocument} from '../../documents/parse/read.js';
import {track} from '../../documents/verdict/trust.js';
import {findDocument} from '../../features/handoffs/find-document.js';
import {openProject} from '../../store/project.js';
import {print} from '../shared/output.js';
import {type DocumentOptions, documentQuery, withDocumentArgument} from './document-argument.js';

export function define(command: Command): void {
	withDocumentArgument(command)
		.description('trust a committed or outside document, as it now reads, on this machine')
		.action(async (query: string | undefined, options: DocumentOptions) => {
			const project = openProject();
			const {path} = findDocument(project, documentQuery(query, options));
			// This refuses what is not a document.
			readDocument(path);
			await track(project, path);
			await print({path, tracked: true}, `Trusting ${path}`);
		});
}
