import * as z from 'zod/mini';
import type {messageOperations} from '../../operations/messages.js';
import {resultsOf} from './fields.js';
import {messageView} from './views.js';

export const messageResults = resultsOf<typeof messageOperations>()({
	sendMessage: messageView,
	withdrawMessage: z.null(),
});
