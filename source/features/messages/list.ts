import * as z from 'zod/mini';
import {readAddress} from '../../model/find.js';
import {readJournal} from '../../model/journal.js';
import {readOutbox} from '../../model/messages/outbox.js';
import {type Context, operation, option} from '../../operation.js';
import {table} from '../../text/table.js';
import {clock} from '../../text/time.js';
import {refresh} from '../../tracker/refresh.js';
import {listMessages, type MessageView} from '../../tracker/views.js';
import {findWithSuccessors} from '../sessions/look-up.js';
import {type RemoteMessageView, readSessionMessages, updateOutbox} from './outbox.js';
import {describeSent} from './send.js';

type Listed = RemoteMessageView | (MessageView & {toName: string});

function row(message: Listed): string[] {
	const {id, queuedAt, from, machine, toName, state, reason, text} = message;
	const standing = reason ? `${state}: ${reason}` : describeSent(message);
	return [
		id,
		clock(queuedAt, Date.now()),
		`${from} → ${machine ? `${machine}:` : ''}${toName}`,
		state === 'unknown' ? `${standing}; \`forkline retry ${id}\` settles it` : standing,
		text,
	];
}

async function listSentElsewhere(context: Context): Promise<Listed[]> {
	if (readOutbox(context.project).length === 0) return [];
	const {messages, problems} = await updateOutbox(context);
	for (const problem of problems)
		context.remark(`warning: ${problem}; the state of its messages is the last one known`);
	return messages;
}

async function listTo(context: Context, query: string | undefined): Promise<Listed[]> {
	const {project, remotes} = context;
	const {machine, name} = readAddress(project, query ?? '');
	if (machine) return readSessionMessages({project, remotes, machine}, name);
	await refresh(project);
	const wanted = query === undefined ? undefined : await findWithSuccessors(project, query);
	const {sessions} = readJournal(project);
	const here = listMessages(project)
		.filter(message => !wanted || wanted.some(({id}) => id === message.to))
		.map(message => ({...message, toName: sessions[message.to]?.name ?? message.to}));
	const elsewhere = wanted ? [] : await listSentElsewhere(context);
	return elsewhere.length === 0 ? here : [...here, ...elsewhere].sort((one, other) => one.queuedAt - other.queuedAt);
}

export const listAll = operation({
	name: 'messages',
	summary: 'list messages, oldest first',
	input: z.object({
		session: option('[session]', 'only those to this session, and to where it went on after /clear or /branch', {
			names: 'session',
		}),
	}),
	effect: 'reads',
	offeredTo: ['shell'],
	run: async (context, {session}) => ({messages: await listTo(context, session)}),
	text: ({messages}) => table(messages.map(row), 'No messages. Send one with `forkline send <session> <text>`.'),
});
