import {getAgent} from '../../agents/registry.js';
import {redact} from '../../documents/secrets/redact.js';
import {ForklineError} from '../../errors.js';
import {recordAnswer} from '../../model/requests/answer-facts.js';
import {type AnswerState, readAnswers} from '../../model/requests/answer-log.js';
import {
	leaveAnswer,
	type OpenRequest,
	readLeftAnswer,
	wasShown,
	withdrawRequest,
} from '../../model/requests/open-requests.js';
import type {Answer} from '../../model/requests/request.js';
import type {Session} from '../../model/sessions/session.js';
import {exclusively, type Project} from '../../store/project.js';
import {isAlive} from '../../system/process.js';
import {waitUntil} from '../../system/wait.js';
import {sessionArgument} from '../sessions/look-up.js';
import {checkAnswerFits} from './choices.js';
import {refuseInsideSession} from './guard.js';
import {requestGone, requireRequests} from './read.js';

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
		`run \`forkline answer ${sessionArgument(session)}\` to read it, then allow it`,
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
