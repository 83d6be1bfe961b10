// The keeper puts one of the screen's questions to a machine.
import {explain} from '../../../errors.js';
import type {Project} from '../../../store/project.js';
import type {Input, OperationName} from '../../project-api.js';
import type {FarApi} from '../../ssh/far-api.js';
import {addressError} from '../../ssh/hints.js';
import type {Touch} from './keep-in-touch.js';
import type {Question} from './orders.js';

/** These are asked often, and change nothing that an overview holds. */
const looksOnly = /^(read|pull|list|find|describe|count|capture|check|judge|plan|close)/;

const loadMessages = () => import('../../outbox/send.js');

const findSender = async (project: Project) =>
	(await import('../../../tracker/who-is-calling.js')).screenSender(project);

async function put(project: Project, api: FarApi, question: Question): Promise<unknown> {
	const sayWhere = (error: unknown) => {
		throw explain(error).code === 'unreachable' ? error : addressError(error, api.machine.name);
	};
	switch (question.kind) {
		case 'call':
			return api.call(question.operation, question.input as Input<OperationName>).catch(sayWhere);
		case 'terminal':
			return api.openTerminal(question.request).catch(sayWhere);
		case 'send': {
			const {sendToMachine} = await loadMessages();
			const from = await findSender(project);
			return (await sendToMachine(project, api, {to: question.session, text: question.text, from})).message;
		}
		case 'withdraw':
			return (await loadMessages()).settleOnMachine(project, api, {
				id: question.message,
				intent: 'withdraw',
				by: await findSender(project),
			});
	}
}

export async function answer(project: Project, touch: Touch, question: Question): Promise<unknown> {
	const result = await put(project, touch.requireApi(), question);
	const isLook = question.kind === 'terminal' || (question.kind === 'call' && looksOnly.test(question.operation));
	if (!isLook) await touch.awaitNews();
	return result;
}
