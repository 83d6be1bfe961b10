import {lstatSync} from 'node:fs';
import {join} from 'node:path';
import type {Project} from '../../store/project.js';
import {readAsset} from '../../system/assets.js';
import {tryStat} from '../../system/files.js';
import {fill} from '../../text/template.js';
import {readDocument} from '../parse/read.js';

export function projectTemplate(project: Project): string | undefined {
	const path = join(project.root, '.forkline', 'template.md');
	// A link could make a cloned repository send any file of the user's to the model.
	if (!tryStat(path) || lstatSync(path).isSymbolicLink()) return undefined;
	return readDocument(path).trim() || undefined;
}

export const documentTemplate = (project: Project) => projectTemplate(project) ?? readAsset('templates/document.md');

export function scribePrompt(project: Project, goal: string | undefined): string {
	return fill(readAsset('templates/scribe.md'), {
		goal: goal ?? 'to continue this work',
		template: documentTemplate(project),
	});
}

const fencedAnswer = /^(`{3,})(?:markdown|md)?\n(?<inside>[\s\S]*)\n\1$/;

/** Models sometimes put the whole answer in a code fence. */
export function unwrapAnswer(answer: string): string {
	const text = answer.trim();
	return `${fencedAnswer.exec(text)?.groups?.inside ?? text}\n`;
}
