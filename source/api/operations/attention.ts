import {defineOperation, sessionInput} from './operation.js';

export const attentionOperations = {
	markSeen: defineOperation(sessionInput, async ({project}, {session}) => {
		const {lookUpSession} = await import('../../features/sessions/look-up.js');
		const {markSeen} = await import('../../features/sessions/seen.js');
		await markSeen(project, (await lookUpSession(project, session)).id);
		return null;
	}),
};
