import {homedir} from 'node:os';
import {ForklineError} from '../../errors.js';
import {editDocument} from '../../features/fork/edit.js';
import {type Fork, startFork} from '../../features/fork/fork.js';
import {cancelScribe, draftDocument, startScribe} from '../../features/fork/scribe.js';
import {archiveConsumed, prunable, prune, setArchived} from '../../features/handoffs/archive.js';
import {restoreFiles} from '../../features/handoffs/restore.js';
import {sendMessage, withdrawMessage} from '../../features/messages/send.js';
import {attachSession} from '../../features/sessions/attach.js';
import {hideSession, renameSession} from '../../features/sessions/organise.js';
import {resumeAll, resumeSession} from '../../features/sessions/resume.js';
import {newSession} from '../../features/sessions/start.js';
import {stopSession} from '../../features/sessions/stop.js';
import {isPaneInSight} from '../../hosts/tmux/detach-keys.js';
import {findHandoff} from '../../model/find.js';
import type {Handoff} from '../../model/handoffs/handoff.js';
import {readJournal} from '../../model/journal.js';
import type {Project} from '../../store/project.js';
import {count} from '../../text/template.js';
import {question} from '../keys/dialogs.js';
import type {Intent, StatePatch} from '../state/state.js';
import {copyText} from '../terminal/desktop.js';
import type {Terminal} from '../terminal/terminal.js';
import {openOrAsk, viewDocument} from './documents.js';
import {removeOrAsk, viewDiff} from './worktrees.js';

const said = (text: string, move?: StatePatch): StatePatch => ({
	notice: {text, undoable: move?.undo !== undefined},
	...move,
});

async function attach(project: Project, terminal: Terminal, query: string): Promise<StatePatch> {
	const {command, wayBack, session} = await attachSession(project, query).catch(async error => {
		await terminal.keyboard.sift(async () => false);
		throw error;
	});
	if (!command) {
		// Keys are for this screen only if the user has already come back to it.
		await terminal.keyboard.sift(isPaneInSight);
		return said(`Attached. The way back is ${wayBack}`);
	}
	if (await terminal.lendToSession(command)) return {select: session, notice: undefined};
	throw new ForklineError(
		'attach-failed',
		'the session closed its view with an error',
		'attach again if it still runs',
	);
}

async function fork(project: Project, given: Fork): Promise<StatePatch> {
	const {handoff, next} = await startFork(project, {...given, from: given.from?.replace(/^~(?=\/)/, homedir())});
	return said(`Forked into ${handoff.task}`, {
		select: handoff.id,
		...(next === 'open' && {intent: {type: 'open', handoff: handoff.id, again: false}}),
		...(next === 'edit' && {editAfter: {handoff: handoff.id, open: given.open}}),
	});
}

function archived(handoffs: Handoff[], isArchived: boolean): StatePatch {
	if (handoffs.length === 0) return said('No consumed handoffs to archive');
	const what = handoffs.length === 1 ? handoffs[0]?.task : count(handoffs.length, 'handoff');
	if (!isArchived) return said(`Brought back ${what}`);
	return said(`Archived ${what}`, {undo: {type: 'archive', handoffs: handoffs.map(({id}) => id), archived: false}});
}

function askToPrune(project: Project): StatePatch {
	const doomed = prunable(readJournal(project));
	if (doomed.length === 0) return said('Nothing to prune');
	const intent: Intent = {type: 'prune', handoffs: doomed.map(({id}) => id)};
	return question(
		`Delete ${count(doomed.length, 'document')} for good?`,
		doomed.map(({path}) => path),
		'Delete',
		intent,
		{careful: true},
	);
}

/** Carries out an intent through `actions/`, and says what the screen should make of it. */
export async function perform(
	{project, cwd, terminal}: {project: Project; cwd: string; terminal: Terminal},
	intent: Intent,
): Promise<StatePatch> {
	switch (intent.type) {
		case 'new': {
			const {id, name} = await newSession(project, {...intent, cwd});
			return said(`Started ${name}`, {select: id});
		}
		case 'attach':
			return attach(project, terminal, intent.session);
		case 'resume':
			return said(`Resumed ${(await resumeSession(project, intent.session)).name}`);
		case 'resume-all': {
			const {
				resumed,
				failures: [failure],
			} = await resumeAll(project);
			const text = `Resumed ${count(resumed.length, 'session')}`;
			return failure ? {notice: {text: `${text}; ${failure.message}`, hint: failure.hint, failed: true}} : said(text);
		}
		case 'diff':
			return viewDiff(project, intent.session);
		case 'remove-worktree':
			return removeOrAsk(project, intent);
		case 'copy':
			await copyText(intent.text, process.stdout);
			return said(`Copied ${intent.what}`);
		case 'switch-project':
			return {view: 'sessions', filter: {}};
		case 'stop':
			return said(`Stopped ${(await stopSession(project, intent.session)).name}`);
		case 'rename':
			return said(`Renamed to ${(await renameSession(project, intent.session, intent.name)).name}`);
		case 'hide': {
			const {name} = await hideSession(project, intent.session, intent.hidden);
			return intent.hidden ? said(`Hid ${name}`, {undo: {...intent, hidden: false}}) : said(`Showing ${name}`);
		}
		case 'fork':
			return fork(project, intent.fork);
		case 'open':
			return openOrAsk(project, intent);
		case 'view':
			return viewDocument(project, intent.handoff);
		case 'draft':
			await draftDocument(project, intent.handoff);
			return {intent: {type: 'open', handoff: intent.handoff, again: false}};
		case 'restore': {
			const restored = await restoreFiles(project, [findHandoff(readJournal(project), intent.handoff)]);
			return said(restored.length > 0 ? 'Restored the document' : 'Forkline has no copy of it');
		}
		case 'retry':
			await startScribe(project, intent.handoff, true);
			return said('The scribe is trying again');
		case 'cancel':
			return said(`Stopped the scribe of ${(await cancelScribe(project, intent.handoff)).task}`);
		case 'edit':
			await editDocument(project, intent.handoff, terminal.lendToEditor);
			return intent.open
				? {intent: {type: 'open', handoff: intent.handoff, again: false}}
				: said('The document is ready');
		case 'archive':
			return archived(setArchived(project, intent.handoffs, intent.archived), intent.archived);
		case 'archive-consumed':
			return archived(archiveConsumed(project), true);
		case 'list-prunable':
			return askToPrune(project);
		case 'prune':
			return said(`Deleted ${count((await prune(project, intent.handoffs)).length, 'document')}`, {undo: undefined});
		case 'send':
			return {
				notice: {
					text: '',
					message: (await sendMessage(project, intent.session, intent.text, {name: "the user, at Forkline's screen"}))
						.id,
				},
			};
		case 'withdraw':
			await withdrawMessage(project, intent.message);
			return said('Withdrew the message');
		case 'suspend':
			terminal.suspend();
			return {};
		case 'quit':
			return process.exit(0);
	}
}
