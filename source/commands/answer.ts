import type {Command} from 'commander';
import {ForklineError, usageError} from '../errors.js';
import {awaitOutcome, giveAnswer, sortChoices} from '../features/requests/answer.js';
import {refuseInsideSession} from '../features/requests/guard.js';
import {type RequestLine, readWholeRequest, requireRequests, type WholeRequest} from '../features/requests/read.js';
import {lookUpLive, lookUpSession, sessionArgument} from '../features/sessions/look-up.js';
import {type Answer, markShown, type Question} from '../model/requests/request.js';
import type {Session} from '../model/sessions/session.js';
import {openProject, type Project} from '../store/project.js';
import {reveal} from '../text/printable.js';
import {sessionView} from '../tracker/views.js';
import {describeOption, describeOutcome, describeQuestion, lineMarks, warnOfHidden} from '../wording/requests.js';
import {addressed} from './shared/asker.js';
import {parseSeconds, repeated} from './shared/options.js';
import {print} from './shared/output.js';

type Options = {
	request?: string;
	allow?: boolean;
	deny?: boolean;
	reason?: string;
	choice?: string[];
	other?: string[];
	timeout?: number;
};

const defaultTimeout = 5;

function listQuestionLines(question: Question, index: number, all: Question[]): RequestLine[] {
	const options = question.options.flatMap((option): RequestLine[] => [
		{kind: 'label', text: `Option: ${option.label}`},
		...describeOption(option),
	]);
	return [...describeQuestion(question, index, all.length), ...options];
}

function writeRequest(session: Session, {id, tool, lines, questions}: WholeRequest): string[] {
	const all = [...lines, ...(questions ?? []).flatMap(listQuestionLines)];
	const warning = warnOfHidden(all.map(({text}) => text));
	const ways = questions ? '--choice LABEL, --other TEXT or --deny' : '--allow or --deny';
	return [
		`Request ${id} of ${addressed(session.name)}: ${tool}`,
		...all.map(({kind, text}) => lineMarks[kind] + reveal(text)),
		...(warning ? [warning] : []),
		`Run \`forkline answer ${addressed(sessionArgument(session))} --request ${id}\` with ${ways}`,
	];
}

async function showRequests(project: Project, session: Session, id: string | undefined): Promise<void> {
	const open = requireRequests(project, session, id);
	const requests = await Promise.all(open.map(request => readWholeRequest(project, session, request)));
	await print({session: sessionView(project, session), requests}, () =>
		requests.flatMap(request => ['', ...writeRequest(session, request)]).slice(1),
	);
	for (const request of open) markShown(project.store, request);
}

function readAnswer({allow, deny, reason, choice = [], other = []}: Options, questions: Question[] | null): Answer {
	if (allow) return {kind: 'allow'};
	if (deny) return {kind: 'deny', reason: reason?.trim() || undefined};
	return {kind: 'choose', choices: questions ? sortChoices(questions, choice, other) : []};
}

async function settleRequest(project: Project, session: Session, request: string, options: Options): Promise<void> {
	const [{questions}] = requireRequests(project, session, request);
	const answer = readAnswer(options, questions);
	await giveAnswer(project, session, {request, answer, from: 'shell'});
	const state = await awaitOutcome(project, session, request, (options.timeout ?? defaultTimeout) * 1000);
	if (state === 'late') {
		throw new ForklineError(
			'request-gone',
			`the request of "${session.name}" was settled in the session first, so your answer did nothing`,
			`run \`forkline read ${sessionArgument(session)}\` to see what came of it`,
		);
	}
	const view = sessionView(project, await lookUpSession(project, session.id));
	await print({session: view, answer: {request, state}}, describeOutcome(addressed(session.name), answer.kind, state));
}

async function answerOrShow(query: string, options: Options): Promise<void> {
	const {request, allow, deny, reason, choice, other} = options;
	const decisions = [allow, deny, choice ?? other].filter(Boolean).length;
	if (decisions > 1) throw usageError('a request takes one answer', 'give one of --allow, --deny and --choice');
	if (reason !== undefined && !deny) throw usageError('only a denial takes a reason', 'add --deny, or drop --reason');
	if (decisions === 1 && request === undefined)
		throw usageError('an answer must name its request', 'run this with no answer to see its id, then add --request');
	refuseInsideSession();
	const project = openProject();
	const session = await lookUpLive(project, query);
	if (decisions === 1 && request !== undefined) await settleRequest(project, session, request, options);
	else await showRequests(project, session, request);
}

export function define(command: Command): void {
	command
		.description("show a session's open requests, or answer one")
		.argument('<session>')
		.option('--request <id>', 'the request to answer')
		.option('--allow', 'allow it once')
		.option('--deny', 'deny it')
		.option('--reason <text>', 'with --deny, what to tell the session')
		.option('--choice <label...>', 'an option of a question; "2=LABEL" is for the second question')
		.option('--other <text>', 'your own words in place of an option; may be repeated', repeated)
		.option(
			'--timeout <seconds>',
			`how long to wait for the conversation to show the answer (default: ${defaultTimeout})`,
			parseSeconds,
		)
		.action(answerOrShow);
}
