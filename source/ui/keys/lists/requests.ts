import type {SessionView} from '../../../tracker/views.js';
import {defineListGroup, onSession} from '../binding.js';

function whyNotAnswer({request, status, name}: SessionView): string | undefined {
	if (request) return undefined;
	return status === 'waiting'
		? 'This dialog can be answered only in the session. Attach to it'
		: `${name} asks nothing`;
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
