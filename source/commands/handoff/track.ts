import type {Command} from 'commander';
import {readDocument} from '../../documents/parse/read.js';
import {track} from '../../documents/verdict/trust.js';
import {findSubject} from '../../features/handoffs/find-document.js';
import {openProject} from '../../store/project.js';
import {print} from '../shared/output.js';
import {type SubjectOptions, wantedBy, withSubject} from './document-argument.js';

export function define(command: Command): void {
	withSubject(command)
		.description('trust a committed or outside document, as it now reads, on this machine')
		.action(async (query: string | undefined, options: SubjectOptions) => {
			const project = openProject();
			const {path} = findSubject(project, wantedBy(query, options));
			readDocument(path);
			await track(project, path);
			await print({path, tracked: true}, `Trusting ${path}`);
		});
}
