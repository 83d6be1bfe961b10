import * as z from 'zod/mini';
import {readSession} from '../../model/find.js';
import {record} from '../../model/journal.js';
import {operation, sessionField, toggle} from '../../operation.js';
import * as safe from '../../remote/schemas.js';
import {sessionView} from '../../tracker/views.js';
import {tellAttached} from '../attention/tell.js';
import {lookUpSession} from './look-up.js';
import {nameSession} from './text.js';

export const hide = operation({
	name: 'hide',
	summary: 'take a session out of the list; nothing is stopped or deleted',
	input: z.object({session: sessionField(), undo: toggle('--undo', 'show it again')}),
	output: () => z.object({session: safe.session}),
	effect: 'writes',
	offeredTo: ['shell', 'screen', 'remote'],
	async run({project}, {session, undo}) {
		const {id} = await lookUpSession(project, session);
		record(project, {type: 'session.hidden', session: id, hidden: !undo});
		await tellAttached();
		return {session: sessionView(project, readSession(project, id))};
	},
	text: ({session}) => nameSession(session.hidden ? 'Hid' : 'Showing', session),
});
