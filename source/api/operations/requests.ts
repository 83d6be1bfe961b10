import * as z from 'zod/mini';
import {readSession} from '../../model/find.js';
import {answerSchema} from '../../model/requests/request.js';
import {defineOperation} from './operation.js';

const requestInput = z.object({session: z.string(), request: z.string()});

export const requestOperations = {
	readRequest: defineOperation(requestInput, async ({project}, input) => {
		const {readWholeRequest, requireRequests} = await import('../../features/requests/read.js');
		const session = readSession(project, input.session);
		const [request] = requireRequests(project, session, input.request);
		return readWholeRequest(project, session, request);
	}),

	/** The caller must have shown the whole request. */
	answerRequest: defineOperation(z.extend(requestInput, {answer: answerSchema}), async ({project}, input) => {
		const {awaitOutcome, giveAnswer} = await import('../../features/requests/answer.js');
		const session = readSession(project, input.session);
		await giveAnswer(project, session, {request: input.request, answer: input.answer, from: 'screen'});
		return awaitOutcome(project, session, input.request, 500);
	}),

	checkAnswer: defineOperation(requestInput, async ({project}, {session, request}) => {
		const {checkAnswer} = await import('../../features/requests/answer.js');
		return checkAnswer(project, readSession(project, session), request);
	}),
};
