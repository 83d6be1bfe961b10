// Gets a document out of a scribe.
import type {Answer, OpenScribe} from '../../agents/scribe.js';
import {hasOwnHeadings, readAnswer} from '../../documents/write/answer.js';
import {withAllSections} from '../../documents/write/markup.js';
import {clip} from '../../documents/write/spelling.js';
import {documentTemplate, projectTemplate, secondScribePrompt} from '../../documents/write/template.js';
import {ForklineError} from '../../errors.js';
import type {Project} from '../../store/project.js';

function notADocument(answer: Answer): ForklineError {
	const said = answer.flat().join(' ').replace(/\s+/g, ' ').trim();
	const cause = said === '' ? 'it said nothing' : `it said "${clip(said, 200)}"`;
	return new ForklineError('scribe-failed', `the scribe was asked twice and wrote no document: ${cause}`, 'try again');
}

/** A scribe that answers with anything but a document is asked once more. */
export async function askForDocument(project: Project, scribe: OpenScribe, prompt: string): Promise<string> {
	const template = documentTemplate(project);
	let answer = await scribe.ask(prompt);
	let document = readAnswer(answer, template);
	if (document === undefined) {
		answer = await scribe.ask(secondScribePrompt);
		document = readAnswer(answer, template);
	}
	if (document === undefined) throw notADocument(answer);
	return projectTemplate(project) || hasOwnHeadings(document, template) ? document : withAllSections(document);
}
