import {getAgent} from '../../agents/registry.js';
import {redact} from '../../documents/secrets/redact.js';
import {ForklineError, usageError} from '../../errors.js';
import {hint, step} from '../../hints.js';
import {recordAnswer} from '../../model/requests/answer-facts.js';
import {type AnswerState, readAnswers} from '../../model/requests/answer-log.js';
import {
	type Answer,
	leaveAnswer,
	type OpenRequest,
	type Question,
	readLeftAnswer,
	wasShown,
	withdrawRequest,
} from '../../model/requests/request.js';
import type {Session} from '../../model/sessions/session.js';
import {exclusively, type Project} from '../../store/project.js';
import {isAlive} from '../../system/process.js';
import {waitUntil} from '../../system/wait.js';
import {sessionArgument} from '../sessions/look-up.js';
import {refuseInsideSession} from './guard.js';
import {requestGone, requireRequests} from './read.js';

const listLabels = ({options}: Question) => options.map(({label}) => label);

const quoteLabels = (questions: readonly Question[]) =>
	[...new Set(questions.flatMap(listLabels))].map(label => `"${label}"`).join(', ');

/** Reads `2=text`, which is for the second question. */
function readNumbered(given: string, questions: readonly Question[]): {index: number; text: string} | undefined {
	const [, number, text] = /^(\d)=(.*)$/s.exec(given) ?? [];
	const index = Number(number) - 1;
	return text !== undefined && questions[index] ? {index, text} : undefined;
}

const sayWhich = (given: string) =>
	usageError(`"${given}" could answer more than one question`, `put its question's number first, as in "1=${given}"`);

function placeLabel(given: string, questions: readonly Question[], choices: string[][]) {
	const offering = [...questions.entries()].filter(([, question]) => listLabels(question).includes(given));
	const [first, second] = offering.filter(([index, {multiSelect}]) => multiSelect || choices[index]?.length === 0);
	if (first?.[1].multiSelect && second) throw sayWhich(given);
	const [index] = first ?? offering[0] ?? [];
	if (index !== undefined) return {index, text: given};

	const numbered = readNumbered(given, questions);
	const asked = numbered ? questions.slice(numbered.index, numbered.index + 1) : questions;
	if (numbered && asked.flatMap(listLabels).includes(numbered.text)) return numbered;
	throw usageError(
		`"${given}" is not one of the options`,
		`choose from ${quoteLabels(asked)}, or give your own words with --other`,
	);
}

function placeOwnWords(given: string, questions: readonly Question[]) {
	const place = questions.length === 1 ? {index: 0, text: given} : readNumbered(given, questions);
	if (!place) throw sayWhich(given);
	return place;
}

/** Sorts labels and the user's own words into a list for each question. A label goes to the first that can take it. */
export function sortChoices(questions: readonly Question[], labels: string[], ownWords: string[]): string[][] {
	const choices = questions.map((): string[] => []);
	const add = ({index, text}: {index: number; text: string}) => choices[index]?.push(text);
	for (const words of ownWords) add(placeOwnWords(words, questions));
	for (const label of labels) add(placeLabel(label, questions, choices));
	return choices.map(chosen => [...new Set(chosen)]);
}

/** Throws unless the answer is of the kind that the request takes, and settles each of its questions. */
export function checkAnswerFits(questions: readonly Question[] | null, answer: Answer): void {
	if (answer.kind === 'deny') return;
	if (!questions) {
		if (answer.kind === 'allow') return;
		throw usageError('this request is not a question', 'answer it with --allow or --deny');
	}
	if (answer.kind === 'allow')
		throw usageError('a question cannot be allowed', `answer it with --choice and one of ${quoteLabels(questions)}`);
	for (const [index, asked] of questions.entries()) {
		const chosen = (answer.choices[index] ?? []).filter(choice => choice.trim());
		const hint = `choose from ${quoteLabels([asked])}`;
		if (chosen.length === 0) throw usageError(`"${asked.question}" has no answer`, hint);
		if (chosen.length > 1 && !asked.multiSelect) throw usageError(`"${asked.question}" takes only one answer`, hint);
	}
}

/** How many milliseconds a hook may take to pick an answer up. */
const hookAllowance = 10_000;

async function redactAnswer(answer: Answer): Promise<Answer> {
	if (answer.kind === 'deny' && answer.reason) return {...answer, reason: await redact(answer.reason)};
	if (answer.kind !== 'choose') return answer;
	return {...answer, choices: await Promise.all(answer.choices.map(chosen => Promise.all(chosen.map(redact))))};
}

/** The screen makes sure of this by itself. A shell has seen only the summary, until the request has been printed. */
function refuseUnseen({store}: Project, session: Session, request: OpenRequest): void {
	if (request.isSummaryWhole || wasShown(store, request)) return;
	throw new ForklineError(
		'unseen',
		'this request is longer than its summary, or has hidden characters, and has not been shown whole',
		hint`run ${step('answer', {session: sessionArgument(session)})} to read it, then allow it`,
	);
}

type Giving = {request: string; answer: Answer; from: 'screen' | 'shell'};

/** Records an answer, and hands it to the hook of its request. Returns once the hook has passed it on, or has not. */
export async function giveAnswer(project: Project, session: Session, giving: Giving): Promise<void> {
	refuseInsideSession();
	const {store} = project;
	const {answer, from} = giving;
	const [request] = requireRequests(project, session, giving.request);
	checkAnswerFits(request.questions, answer);
	if (answer.kind === 'allow' && from === 'shell') refuseUnseen(project, session, request);

	const {id, tool} = request;
	const redacted = {summary: await redact(request.summary), answer: await redactAnswer(answer)};
	await exclusively(project, 'answers', () => {
		// An earlier answer that was recorded and never reached the hook does not stand in the way.
		if (readLeftAnswer(store, request) || readAnswers(store)[id]?.place) throw requestGone(session, id);
		recordAnswer(store, {type: 'answer.given', request: id, session: session.id, tool, ...redacted, from});
		leaveAnswer(store, request, answer);
	});

	await waitUntil(() => !isAlive(request.hook), hookAllowance);
	if (isAlive(request.hook)) return;
	// A hook that had just ended has left the answer behind.
	withdrawRequest(store, request);
	if (readAnswers(store)[id]?.state === 'given') recordAnswer(store, {type: 'answer.late', request: id});
}

/** What has come of an answer. It is recorded as soon as the conversation shows it. */
export async function checkAnswer({store}: Project, session: Session, request: string): Promise<AnswerState> {
	const answer = readAnswers(store)[request];
	if (!answer) throw requestGone(session, request);
	if (answer.state !== 'sent' || !answer.place) return answer.state;
	const outcome = (await getAgent(session.agent).requests?.())?.findOutcome(answer.place, answer.kind);
	if (outcome) recordAnswer(store, {type: outcome === 'answered' ? 'answer.confirmed' : 'answer.late', request});
	return outcome ?? 'sent';
}

/** Waits up to `timeout` milliseconds for the conversation to show what came of an answer. */
export async function awaitOutcome(project: Project, session: Session, request: string, timeout: number) {
	const isSettled = async () => ['answered', 'late'].includes(await checkAnswer(project, session, request));
	await waitUntil(isSettled, timeout, 50);
	return checkAnswer(project, session, request);
}
