// Shows a session's open requests, and answers one.

import * as z from 'zod/mini';
import {ForklineError, usageError} from '../../errors.js';
import {hint, step} from '../../hints.js';
import {readSession} from '../../model/find.js';
import type {AnswerState} from '../../model/requests/answer-log.js';
import {type Answer, answerSchema, markShown, type Question} from '../../model/requests/request.js';
import type {Session} from '../../model/sessions/session.js';
import {operation, option, repeatable, seconds, sessionField, toggle} from '../../operation.js';
import * as safe from '../../remote/schemas.js';
import type {Project} from '../../store/project.js';
import {quoteForShell} from '../../text/template.js';
import {type SessionView, sessionView} from '../../tracker/views.js';
import {lookUpLive, lookUpSession, sessionArgument} from '../sessions/look-up.js';
import {refuseInsideSession} from './guard.js';
import {readWholeRequest, requireRequests, type WholeRequest} from './read.js';
import {awaitOutcome, checkAnswer, giveAnswer, sortChoices} from './settle.js';
import {describeOutcome, writeRequest} from './text.js';

const defaultWait = 5;

function wholeRequestSchema() {
	const kind = z.enum(['label', 'note', 'text', 'added', 'removed', 'kept']);
	return z.extend(safe.request, {
		lines: safe.list(z.object({kind, text: safe.asked}), 200_000),
		lasting: z._default(safe.list(safe.asked, 6), []),
	});
}

const stateSchema = () => z.enum(['given', 'sent', 'answered', 'late']);

const answerInput = z.object({
	session: sessionField(),
	request: option('--request <id>', 'the request to answer'),
	allow: toggle('--allow', 'allow it once'),
	deny: toggle('--deny', 'deny it'),
	reason: option('--reason <text>', 'with --deny, what to tell the session'),
	choice: repeatable('--choice <label...>', 'an option of a question; "2=LABEL" is for the second question'),
	other: repeatable('--other <text>', 'your own words in place of an option; may be repeated'),
	timeout: seconds(`how long to wait for the conversation to show the answer (default: ${defaultWait})`),
});

type Answering = z.infer<typeof answerInput>;

/** Nothing, if the requests are only to be shown. */
function findKind({request, allow, deny, reason, choice, other}: Answering): Answer['kind'] | undefined {
	const kinds = [allow && 'allow', deny && 'deny', (choice ?? other) && 'choose'] as const;
	const [kind, second] = kinds.flatMap(each => each || []);
	if (second) throw usageError('a request takes one answer', 'give one of --allow, --deny and --choice');
	if (reason !== undefined && !deny) throw usageError('only a denial takes a reason', 'add --deny, or drop --reason');
	if (kind && request === undefined)
		throw usageError('an answer must name its request', 'run this with no answer to see its id, then add --request');
	return kind;
}

function readAnswer({allow, deny, reason, choice = [], other = []}: Answering, questions: Question[] | null): Answer {
	if (allow) return {kind: 'allow'};
	if (deny) return {kind: 'deny', reason: reason?.trim() || undefined};
	return {kind: 'choose', choices: questions ? sortChoices(questions, choice, other) : []};
}

async function settle(project: Project, session: Session, request: string, input: Answering): Promise<AnswerState> {
	const [{questions}] = requireRequests(project, session, request);
	await giveAnswer(project, session, {request, answer: readAnswer(input, questions), from: 'shell'});
	const state = await awaitOutcome(project, session, request, (input.timeout ?? defaultWait) * 1000);
	if (state !== 'late') return state;
	throw new ForklineError(
		'request-gone',
		`the request of "${session.name}" was settled in the session first, so your answer did nothing`,
		hint`run ${step('read', {session: sessionArgument(session)})} to see what came of it`,
	);
}

type Answered = {session: SessionView} & ({requests: WholeRequest[]} | {answer: {request: string; state: AnswerState}});

export const answer = operation({
	name: 'answer',
	summary: "show a session's open requests, or answer one",
	input: answerInput,
	output: () =>
		z.union([
			z.object({session: safe.session, requests: safe.list(wholeRequestSchema(), 100)}),
			z.object({session: safe.session, answer: z.object({request: safe.id, state: stateSchema()})}),
		]),
	effect: 'writes',
	offeredTo: ['shell', 'remote'],
	async run({project}, input): Promise<Answered> {
		const kind = findKind(input);
		refuseInsideSession();
		const session = await lookUpLive(project, input.session);
		const {request} = input;
		if (kind && request !== undefined) {
			const state = await settle(project, session, request, input);
			return {session: sessionView(project, await lookUpSession(project, session.id)), answer: {request, state}};
		}
		const open = requireRequests(project, session, request);
		const requests = await Promise.all(open.map(each => readWholeRequest(project, session, each)));
		for (const each of open) markShown(project.store, each);
		return {session: sessionView(project, session), requests};
	},
	text(output, {input, address}) {
		const name = address(output.session.name);
		if ('answer' in output) return describeOutcome(name, {kind: findKind(input) ?? 'allow'}, output.answer.state);
		const typed = address(quoteForShell(sessionArgument(output.session)));
		return output.requests.flatMap(request => ['', ...writeRequest(request, name, typed)]).slice(1);
	},
});

const requestInput = () => z.object({session: sessionField(), request: z.string()});

export const showRequest = operation({
	name: 'readRequest',
	summary: 'give the whole of an open request',
	input: requestInput(),
	output: wholeRequestSchema,
	effect: 'reads',
	offeredTo: ['screen', 'remote'],
	async run({project}, input) {
		const session = readSession(project, input.session);
		return readWholeRequest(project, session, requireRequests(project, session, input.request)[0]);
	},
});

export const answerRequest = operation({
	name: 'answerRequest',
	summary: 'answer a request that the screen has shown whole',
	input: z.extend(requestInput(), {answer: answerSchema}),
	output: stateSchema,
	effect: 'writes',
	offeredTo: ['screen', 'remote'],
	async run({project}, input) {
		const session = readSession(project, input.session);
		await giveAnswer(project, session, {request: input.request, answer: input.answer, from: 'screen'});
		return awaitOutcome(project, session, input.request, 500);
	},
});

export const recheckAnswer = operation({
	name: 'checkAnswer',
	summary: 'say what has come of an answer',
	input: requestInput(),
	output: stateSchema,
	effect: 'reads',
	offeredTo: ['screen', 'remote'],
	run: ({project}, {session, request}) => checkAnswer(project, readSession(project, session), request),
});
