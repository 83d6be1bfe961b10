import type {Command} from 'commander';
import {findWithSuccessors} from '../features/sessions/look-up.js';
import {readJournal} from '../model/journal.js';
import {readOutbox} from '../model/messages/outbox.js';
import {openProject, type Project} from '../store/project.js';
import {refresh} from '../tracker/refresh.js';
import {listMessages} from '../tracker/views.js';
import {printMessages} from './shared/message-text.js';
import {remark} from './shared/output.js';

async function listSentAfar(project: Project) {
	if (readOutbox(project).length === 0) return [];
	const {updateOutbox} = await import('../api/outbox/update.js');
	const {messages, problems} = await updateOutbox(project);
	for (const problem of problems) remark(`warning: ${problem}; the state of its messages is the last one known`);
	return messages;
}

async function list(query?: string): Promise<void> {
	const project = openProject();
	await refresh(project);
	const wanted = query === undefined ? undefined : await findWithSuccessors(project, query);
	const {sessions} = readJournal(project);
	const here = listMessages(project)
		.filter(message => !wanted || wanted.some(({id}) => id === message.to))
		.map(message => ({...message, toName: sessions[message.to]?.name ?? message.to}));
	const afar = wanted ? [] : await listSentAfar(project);
	await printMessages(
		afar.length === 0 ? here : [...here, ...afar].sort((one, other) => one.queuedAt - other.queuedAt),
	);
}

export function define(command: Command): void {
	command
		.description('list messages, oldest first')
		.argument('[session]', 'only those to this session, and to where it went on after /clear or /branch')
		.action(list);
}
