import {resolve} from 'node:path';
import type {Command} from 'commander';
import {readGivenEvidence} from '../../documents/checks/evidence.js';
import {documentText, largestDocument, readDocument, tooLarge} from '../../documents/parse/read.js';
import {usageError} from '../../errors.js';
import {reviewWritten} from '../../features/handoffs/check.js';
import type {Written} from '../../features/handoffs/store.js';
import {writeHandoff} from '../../features/handoffs/write.js';
import {readJournal} from '../../model/journal.js';
import {openProject, type Project} from '../../store/project.js';
import {count} from '../../text/template.js';
import {handoffView} from '../../tracker/views.js';
import {callingSession, isUser, whoIsCalling} from '../../tracker/who-is-calling.js';
import {findingLines} from '../../wording/verdict.js';
import {print} from '../shared/output.js';
import {parseGeneration} from './document-argument.js';
import {openGivenTranscript} from './transcript-option.js';

type Options = {
	file?: string;
	task?: string;
	notes?: string;
	evidence?: string;
	transcript?: string;
	replace?: boolean;
	baseGeneration?: number;
};

async function readInput(): Promise<string> {
	if (process.stdin.isTTY)
		throw usageError('there is no document to write', 'give its text, `--file FILE`, or pipe it in');
	const chunks: Buffer[] = [];
	let size = 0;
	for await (const chunk of process.stdin) {
		size += chunk.length;
		if (size > largestDocument) throw tooLarge('the input');
		chunks.push(chunk);
	}
	return documentText(Buffer.concat(chunks), 'the input');
}

/** The document: from the file, else from the argument. With neither, or with `-`, it comes from standard input. */
async function readText(argument: string | undefined, file: string | undefined): Promise<string> {
	if (file === '-' || argument === '-') return readInput();
	if (file !== undefined) return readDocument(resolve(file));
	return argument ?? readInput();
}

export async function printWritten(project: Project, {handoff, generation, sidecar}: Written) {
	const {redactions, downgraded} = sidecar;
	const findings = await reviewWritten(handoff.path, process.cwd());
	const next = `forkline open ${handoff.id}`;
	return print(
		{
			handoff: handoffView(project, readJournal(project), handoff),
			generation,
			redactions,
			downgraded,
			findings,
			continue: next,
		},
		() => [
			`Wrote generation ${generation} of ${handoff.task} to ${handoff.path}`,
			`Redacted ${count(redactions, 'secret')}`,
			...downgraded.map(({reason}) => `Downgraded a claim to Reported: ${reason}`),
			...findingLines(findings),
			`Continue with \`${next}\`, or in a session with \`forkline handoff pickup --task ${handoff.task}\``,
		],
	);
}

async function write(given: string | undefined, options: Options): Promise<void> {
	const project = openProject();
	const {file} = options;
	const text = await readText(given, file);
	// Beside a file, the argument is the user's notes.
	const notesArgument = file === undefined ? undefined : given;
	const who = whoIsCalling();
	const written = await writeHandoff(project, {
		...options,
		cwd: process.cwd(),
		text,
		notes: [notesArgument, options.notes].filter(Boolean).join('\n'),
		source: callingSession(project, who),
		byAgent: !isUser(who),
		transcript: options.transcript === undefined ? undefined : await openGivenTranscript(options.transcript),
		evidence: options.evidence === undefined ? [] : readGivenEvidence(options.evidence),
	});
	await printWritten(project, written);
}

export function define(command: Command): void {
	command
		.description('store a document from the text, a file or standard input')
		.argument('[text]', 'the document; beside --file, your notes')
		.option('--file <file>', 'read the document from this file')
		.option('--task <slug>', 'its task (default: the branch)')
		.option('--notes <text>', 'your own words, kept as they are')
		.option('--evidence <file>', 'JSON runs of commands, to back Verified claims')
		.option(
			'--transcript <file>',
			"take the user's words, commands and edits from this transcript (default: the calling session's)",
		)
		.option('--replace', "archive the task's handoff, and start anew")
		.option('--base-generation <n>', 'refuse unless the task is at this generation', parseGeneration)
		.action(write);
}
