import type {ProjectApi} from '../../api/project-api.js';
import type {AnswerState} from '../../model/requests/answer-log.js';
import {describeOutcome} from '../../wording/requests.js';
import type {RequestIntent} from '../state/intents/requests.js';
import {type AnswerNotice, openPage} from '../state/request.js';
import type {Intent, Notice, StatePatch} from '../state/state.js';

const types = ['show-request', 'answer-request'];

export const isRequestIntent = (intent: Intent): intent is RequestIntent => types.includes(intent.type);

export function noticeOutcome(awaits: AnswerNotice['awaits'], state: AnswerState): Notice | AnswerNotice {
	const text = describeOutcome(awaits.name, awaits.kind, state);
	return state === 'answered' || state === 'late' ? {text, failed: state === 'late'} : {text, awaits};
}

export async function performOnRequest(api: ProjectApi, intent: RequestIntent): Promise<StatePatch> {
	const {session, name, request} = intent;
	if (intent.type === 'show-request') {
		const whole = await api.call('readRequest', intent);
		return {mode: openPage({session, name, request: whole}), notice: undefined};
	}
	const state = await api.call('answerRequest', intent);
	return {notice: noticeOutcome({session, name, request, kind: intent.answer.kind}, state)};
}
