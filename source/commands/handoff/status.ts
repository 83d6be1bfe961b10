import type {Command} from 'commander';
import {statusFor, statusLines} from '../../features/handoffs/verdict.js';
import {openProject} from '../../store/project.js';
import {print} from '../shared/output.js';
import {type SubjectOptions, wantedBy, withSubject} from './document-argument.js';

export function define(command: Command): void {
	withSubject(command)
		.description('give the verdict on a handoff, with every reason')
		.action(async (query: string | undefined, options: SubjectOptions) => {
			const status = await statusFor(openProject(), wantedBy(query, options));
			await print(status, () => statusLines(status));
		});
}
