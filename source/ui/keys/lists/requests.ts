import type {SessionView} from '../../../tracker/views.js';
import {describeOutOfReach} from '../../../wording/states.js';
import {defineListGroup, onSession} from '../binding.js';

function whyNotAnswer(session: SessionView): string | undefined {
	const {request, status, name, computer} = session;
	if (request && !computer) return undefined;
	if (!request && status !== 'waiting') return `${name} asks nothing`;
	return `This dialog can be answered only ${describeOutOfReach(session) ?? 'in the session. Attach to it'}`;
}

export const requestKeys = defineListGroup('Answer', [
	{
		name: 'answer',
		keys: ['c'],
		help: "See the session's whole request, and answer it",
		command: 'answer',
		footer: 'answer',
		...onSession({
			whyNot: whyNotAnswer,
			act: ({id, name, request}) =>
				request ? {intent: {type: 'show-request', session: id, name, request: request.id}} : {},
		}),
	},
]);
