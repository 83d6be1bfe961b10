import * as z from 'zod/mini';
import {readSession} from '../../model/find.js';
import {changeJournal, record} from '../../model/journal.js';
import {chosenName} from '../../model/sessions/names.js';
import {argument, operation, sessionField} from '../../operation.js';
import * as safe from '../../remote/schemas.js';
import {sessionView} from '../../tracker/views.js';
import {tellAttached} from '../attention/tell.js';
import {lookUpSession} from './look-up.js';
import {nameSession} from './text.js';

export const rename = operation({
	name: 'rename',
	summary: 'give a session another name',
	input: z.object({session: sessionField(), name: argument('<name>')}),
	output: () => z.object({session: safe.session}),
	effect: 'writes',
	offeredTo: ['shell', 'screen', 'remote'],
	async run({project}, {session, name}) {
		const {id} = await lookUpSession(project, session);
		await changeJournal(project, journal =>
			record(project, {type: 'session.renamed', session: id, name: chosenName(journal, name, id)}),
		);
		await tellAttached();
		return {session: sessionView(project, readSession(project, id))};
	},
	text: ({session}) => nameSession('Renamed to', session),
	notice: ({session}, {address}) => `Renamed to ${address(session.name)}`,
});
