import type {ProjectApi} from '../../api/project-api.js';
import {askQuestion} from '../../screen/state/dialogs.js';
import type {IntentNamed} from '../../screen/state/intent.js';
import {type StatePatch, say} from '../../screen/state/state.js';
import {forgetLines, forgetQuestion} from '../../wording/forget.js';

export async function forget(api: ProjectApi, {session, handoffs}: IntentNamed<'forget'>): Promise<StatePatch> {
	if (handoffs) {
		await api.call('forgetSession', {session, handoffs});
		return {...say('Forgot the session'), undo: undefined};
	}
	const plan = await api.call('planForgetting', {session});
	const intent = {type: 'forget' as const, session, handoffs: plan.handoffs.map(({id}) => id)};
	return askQuestion({title: forgetQuestion(plan), lines: forgetLines(plan), yes: 'Forget it', intent});
}
