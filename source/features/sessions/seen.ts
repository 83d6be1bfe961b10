import * as z from 'zod/mini';
import {readSession} from '../../model/find.js';
import {record} from '../../model/journal.js';
import {operation, sessionField} from '../../operation.js';
import * as safe from '../../remote/schemas.js';
import {sessionView} from '../../tracker/views.js';
import {markSeen} from '../attention/tell.js';
import {lookUpSession} from './look-up.js';
import {nameSession} from './text.js';

export const seen = operation({
	name: 'seen',
	summary: "mark a session's last turn as read, and dismiss its question",
	input: z.object({session: sessionField(), keepsQuestion: z.optional(z.boolean())}),
	output: () => z.object({session: safe.session}),
	effect: 'writes',
	offeredTo: ['shell', 'screen', 'remote'],
	async run({project}, {session, keepsQuestion}) {
		const {id, turn} = await lookUpSession(project, session);
		if (turn?.asks && !keepsQuestion) record(project, {type: 'session.seen', session: id, dismisses: true});
		await markSeen(project, id);
		return {session: sessionView(project, readSession(project, id))};
	},
	text: ({session}) => nameSession('Seen:', session),
});
