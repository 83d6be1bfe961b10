import type {Command} from 'commander';
import {lookUpSession} from '../features/sessions/look-up.js';
import {readJournal} from '../model/journal.js';
import {openProject, type Project} from '../store/project.js';
import {clock} from '../text/time.js';
import {listMessages} from '../tracker/lists.js';
import {refresh} from '../tracker/refresh.js';
import type {MessageView} from '../tracker/views.js';
import {messageState} from '../wording/states.js';
import {print} from './shared/output.js';
import {table} from './shared/table.js';

/** The ids of a session, and of the conversations that its process went on to. */
async function findWithSuccessors(project: Project, query: string): Promise<Set<string>> {
	const ids = new Set([(await lookUpSession(project, query)).id]);
	const {sessions} = readJournal(project);
	for (const id of ids) {
		const successor = sessions[id]?.successor;
		if (successor) ids.add(successor);
	}
	return ids;
}

export function define(command: Command): void {
	command
		.description('list messages, oldest first')
		.argument('[session]', 'only those to this session, and to where it went on after /clear or /branch')
		.action(async (query?: string) => {
			const project = openProject();
			await refresh(project);
			const {sessions} = readJournal(project);
			const wanted = query === undefined ? undefined : await findWithSuccessors(project, query);
			const messages = listMessages(project).filter(message => !wanted || wanted.has(message.to));
			const row = (message: MessageView) => [
				message.id,
				clock(message.queuedAt, Date.now()),
				`${message.from} → ${sessions[message.to]?.name ?? message.to}`,
				message.reason ? `${message.state}: ${message.reason}` : messageState(message),
				message.text,
			];
			await print({messages}, () =>
				table(messages.map(row), 'No messages. Send one with `forkline send <session> <text>`.'),
			);
		});
}
