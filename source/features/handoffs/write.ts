import {basename, resolve} from 'node:path';
import * as z from 'zod/mini';
import {findSavedConversation} from '../../agents/registry.js';
import type {Transcript} from '../../agents/transcript.js';
import {type Evidence, readGivenEvidence} from '../../documents/checks/evidence.js';
import {generationsKept} from '../../documents/generations.js';
import {documentText, largestDocument, readDocument, tooLarge} from '../../documents/parse/read.js';
import {compose, listClaimedCommands} from '../../documents/write/compose.js';
import {projectTemplate} from '../../documents/write/template.js';
import {explain, ForklineError, usageError} from '../../errors.js';
import {findCheckout, readBranch} from '../../git/checkout.js';
import {qualify} from '../../model/address.js';
import {
	lastGeneration,
	latestOfTask,
	namedTask,
	type TaskName,
	taskSlug,
	tasksOnBranch,
} from '../../model/handoffs/tasks.js';
import {changeJournal, type Journal, readJournal} from '../../model/journal.js';
import type {Session} from '../../model/sessions/session.js';
import {type Origin, operation, option, toggle} from '../../operation.js';
import type {Project} from '../../store/project.js';
import {slug, unusedName} from '../../text/slug.js';
import {count} from '../../text/template.js';
import {findLineTask} from '../../tracker/notes.js';
import {handoffView} from '../../tracker/views.js';
import {callingSession, isUser, whoIsCalling} from '../../tracker/who-is-calling.js';
import {readWorkState} from '../work/for-handoff.js';
import {reviewWritten} from './check.js';
import {generationField} from './fields.js';
import {openGivenTranscript} from './given-transcript.js';
import {readSources, withStagingFolder} from './sources.js';
import {type StoreOptions, storeForTask, type Written} from './store.js';
import {findingLines} from './text.js';

export type Writing = StoreOptions & {
	text: string;
	notes?: string;
	task?: string;
	/** With none, the source's is read. */
	transcript?: Transcript;
	evidence?: Evidence[];
};

/** A new line of work takes a name that no other has, so none overwrites another. */
function nameNewTask(journal: Journal, session: Session): string {
	const taken = new Set(Object.values(journal.handoffs).map(({task}) => task));
	const branch = slug(readBranch(session.cwd) ?? '');
	if (branch && !taken.has(branch)) return branch;
	return unusedName(slug(session.name) || 'handoff', name => taken.has(name));
}

/** The task that was named; else the writing session's; else the branch's; else the folder's. */
function chooseTask(project: Project, journal: Journal, {task, cwd, source}: Writing): TaskName {
	if (task !== undefined) return namedTask(task);
	if (source) return {task: findLineTask(journal, source) ?? nameNewTask(journal, source)};
	const branch = readBranch(cwd);
	const tasks = tasksOnBranch(journal, branch);
	const needsTask = (cause: string) => new ForklineError('needs-task', cause, 'name the task with `--task`');
	if (!branch && findCheckout(cwd)) throw needsTask('HEAD is detached, so there is no branch to name the task after');
	if (tasks.length > 1) throw needsTask(`this ${branch ? 'branch' : 'folder'} has several tasks: ${tasks.join(', ')}`);
	return branch ? {task: taskSlug(branch), title: branch} : {task: slug(basename(project.root)) || 'handoff'};
}

const isOfSession = ({sessions}: Journal, {path}: Transcript) =>
	Object.values(sessions).some(({conversations}) => conversations.some(({transcript}) => transcript === path));

export async function writeHandoff(project: Project, writing: Writing): Promise<Written> {
	const {cwd, text, source} = writing;
	if (text.trim() === '')
		throw new ForklineError('bad-document', 'the document is empty', 'give its text, `--file FILE`, or pipe it in');
	const journal = readJournal(project);
	const {task} = chooseTask(project, journal, writing);
	const latest = latestOfTask(journal, task);
	const before = lastGeneration(journal, latest);
	const request = {
		session: source,
		transcript: writing.transcript ?? (await findSavedConversation(source))?.transcript,
		isUnverified: writing.byAgent && writing.transcript && !isOfSession(journal, writing.transcript),
		notes: {texts: [writing.notes], byAgent: writing.byAgent, at: Date.now()},
		earlierGeneration: writing.replace ? undefined : latest,
		claimedCommands: listClaimedCommands(text),
	};
	const written = withStagingFolder(project, async folder => {
		const sources = await readSources(project, request, folder);
		const work = await readWorkState(project, {cwd});
		const composition = await compose({
			...work,
			root: project.root,
			place: {cwd},
			sources,
			author: 'given',
			text,
			template: projectTemplate(project),
			evidence: writing.evidence,
		});
		// The task is chosen again under the lock, since another writer may have got in between.
		return changeJournal(project, locked =>
			storeForTask(project, chooseTask(project, locked, writing), writing, composition, folder),
		);
	});
	return written.catch(error => {
		// Faster writers may have dropped the generation that this one was reading.
		if (explain(error).code !== 'not-found') throw error;
		const now = readJournal(project);
		if (lastGeneration(now, latestOfTask(now, task)) < before + generationsKept) throw error;
		return writeHandoff(project, writing);
	});
}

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
async function readGivenText(argument: string | undefined, file: string | undefined): Promise<string> {
	if (file === '-' || argument === '-') return readInput();
	if (file !== undefined) return readDocument(resolve(file));
	return argument ?? readInput();
}

export async function describeWritten({project, folder}: Origin, {handoff, generation, sidecar}: Written) {
	return {
		handoff: handoffView(project, readJournal(project), handoff),
		generation,
		redactions: sidecar.redactions,
		downgraded: sidecar.downgraded,
		findings: await reviewWritten(handoff.path, folder),
		continue: `forkline open ${handoff.id}`,
	};
}

export const writtenLines = (written: Awaited<ReturnType<typeof describeWritten>>) => [
	`Wrote generation ${written.generation} of ${written.handoff.task} to ${written.handoff.path}`,
	`Redacted ${count(written.redactions, 'secret')}`,
	...written.downgraded.map(({reason}) => `Downgraded a claim to Reported: ${reason}`),
	...findingLines(written.findings),
	`Continue with \`forkline open ${qualify(written.handoff.machine, written.handoff.id)}\`, or in a session with \`forkline handoff pickup --task ${written.handoff.task}\``,
];

export const write = operation({
	name: 'handoff write',
	summary: 'store a document from the text, a file or standard input',
	input: z.object({
		text: option('[text]', 'the document; beside --file, your notes'),
		file: option('--file <file>', 'read the document from this file'),
		task: option('--task <slug>', 'its task (default: the branch)', {names: 'handoff'}),
		notes: option('--notes <text>', 'your own words, kept as they are'),
		evidence: option('--evidence <file>', 'JSON runs of commands, to back Verified claims'),
		transcript: option(
			'--transcript <file>',
			"take the user's words, commands and edits from this transcript (default: the calling session's)",
		),
		replace: toggle('--replace', "archive the task's handoff, and start anew"),
		baseGeneration: generationField('--base-generation <n>', 'refuse unless the task is at this generation'),
	}),
	effect: 'writes',
	offeredTo: ['shell'],
	async run(context, {text: given, file, notes, transcript, evidence, ...input}) {
		const {project, folder} = context;
		const text = await readGivenText(given, file);
		const who = whoIsCalling();
		const written = await writeHandoff(project, {
			...input,
			cwd: folder,
			text,
			// Beside a file, the argument is the user's notes.
			notes: [file !== undefined && given, notes].filter(Boolean).join('\n'),
			source: callingSession(project, who),
			byAgent: !isUser(who),
			transcript: transcript === undefined ? undefined : await openGivenTranscript(transcript),
			evidence: evidence === undefined ? [] : readGivenEvidence(evidence),
		});
		return describeWritten(context, written);
	},
	text: output => writtenLines(output),
});
