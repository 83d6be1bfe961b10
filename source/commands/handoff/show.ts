import type {Command} from 'commander';
import {generationPath} from '../../actions/restore.js';
import {findSubject} from '../../actions/subject.js';
import {readDocument} from '../../documents/read.js';
import {renderDocument} from '../../documents/render.js';
import {openProject} from '../../store/project.js';
import {printableLines} from '../../text/printable.js';
import {print, wantsJson} from '../output.js';
import {parseGeneration, type SubjectOptions, wantedBy, withSubject} from './subject.js';

export function define(command: Command): void {
	withSubject(command)
		.description('print a document: rendered at a terminal, else as Markdown')
		.option('--generation <n>', 'an earlier generation', parseGeneration)
		.action((query: string | undefined, options: SubjectOptions & {generation?: number}) => {
			const project = openProject();
			const subject = findSubject(project, wantedBy(query, options));
			const path =
				options.generation === undefined ? subject.path : generationPath(project, subject, options.generation);
			const document = readDocument(path);
			if (process.stdout.isTTY && !wantsJson())
				return void process.stdout.write(`${renderDocument(document).join('\n')}\n`);
			return print({path, document}, () => printableLines(document.trimEnd()));
		});
}
