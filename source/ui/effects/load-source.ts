import {ForklineError} from '../../errors.js';
import {findReader, findReadHandoff} from '../state/read-mode.js';
import type {Source} from '../state/reader.js';
import {loadConversation} from './load-conversation.js';
import type {Task} from './reading-task.js';

/** A match may lie in another project, which then becomes the current one. */
async function enterProject(task: Task, source: Source): Promise<void> {
	const {project} = source;
	const isThere = () => project === undefined || task.findApi(task.getState()).id === project;
	if (isThere()) return;
	const {overview} = task.getState();
	const session = source.kind === 'conversation' ? source.session : undefined;
	task.update({intent: {type: 'switch-project', project, session}});
	while (task.isWanted() && (!isThere() || task.getState().overview === overview)) await task.nextFrame();
}

/** Fills the reader from its source. A document is loaded as it is for the detail pane. */
export async function loadSource(task: Task): Promise<void> {
	const source = findReader(task.getState())?.source;
	if (!source) return;
	await enterProject(task, source);
	if (!task.isWanted()) return;
	if (source.kind === 'conversation') return loadConversation(task, source);
	if (findReadHandoff(task.getState())?.documentExists) return;
	throw new ForklineError('not-found', 'the document is gone', `run \`forkline handoff restore ${source.handoff}\``);
}
