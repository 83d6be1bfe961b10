import {defineOperation, sessionInput} from './operation.js';

export const attentionOperations = {
	markSeen: defineOperation(sessionInput, async () => null),
};
