import type {Command} from 'commander';
import {findSubject} from '../../actions/subject.js';
import {readDocument} from '../../documents/read.js';
import {track} from '../../documents/trust.js';
import {openProject} from '../../store/project.js';
import {print} from '../output.js';
import {type SubjectOptions, wantedBy, withSubject} from './subject.js';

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
