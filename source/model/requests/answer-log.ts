import {defineLog} from '../../store/log.js';
import {type AnswerFact, answerFacts, answerLogPath} from './answer-facts.js';
import type {Answer, AnswerPosition} from './request.js';

export type AnswerState = 'given' | 'sent' | 'answered' | 'late';

export type RecordedAnswer = {session: string; kind: Answer['kind']; state: AnswerState; place?: AnswerPosition};

/** By the id of the request. */
type Answers = Record<string, RecordedAnswer>;

function applyAnswerFact(answers: Answers, fact: AnswerFact): void {
	if (fact.type === 'answer.given') {
		answers[fact.request] = {session: fact.session, kind: fact.answer.kind, state: 'given'};
		return;
	}
	const answer = answers[fact.request];
	if (!answer) return;
	if (fact.type === 'answer.sent') Object.assign(answer, {state: 'sent', place: fact.place});
	else answer.state = fact.type === 'answer.confirmed' ? 'answered' : 'late';
}

const answerLog = defineLog<AnswerFact, Answers>({
	facts: answerFacts,
	empty: () => ({}),
	apply: applyAnswerFact,
});

export const readAnswers = (store: string) => answerLog.read(answerLogPath(store)).state;
