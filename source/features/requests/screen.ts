import type {ProjectApi} from '../../screen/project/api.js';
import type {Intent, RequestIntent} from '../../screen/state/intent.js';
import {noticeOutcome, openPage} from '../../screen/state/request.js';
import type {StatePatch} from '../../screen/state/state.js';

const types = ['show-request', 'answer-request'];

export const isRequestIntent = (intent: Intent): intent is RequestIntent => types.includes(intent.type);

export async function performOnRequest(api: ProjectApi, intent: RequestIntent): Promise<StatePatch> {
	const {session, name, request} = intent;
	if (intent.type === 'show-request') {
		const whole = await api.call('readRequest', intent);
		return {mode: openPage({session, name, request: whole}), notice: undefined};
	}
	const state = await api.call('answerRequest', intent);
	return {notice: noticeOutcome({session, name, request, answer: intent.answer}, state)};
}
