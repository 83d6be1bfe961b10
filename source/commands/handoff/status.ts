import type {Command} from 'commander';
import {judgeRequested} from '../../features/handoffs/verdict.js';
import {openProject} from '../../store/project.js';
import {verdictLines} from '../../wording/verdict.js';
import {print} from '../shared/output.js';
import {type DocumentOptions, documentQuery, withDocumentArgument} from './document-argument.js';

export function define(command: Command): void {
	withDocumentArgument(command)
		.description('give the verdict on a handoff, with every reason')
		.action(async (query: string | undefined, options: DocumentOptions) => {
			const status = await judgeRequested(openProject(), documentQuery(query, options));
			await print(status, () => verdictLines(status));
		});
}
