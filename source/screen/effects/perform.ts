import type {ProjectApi} from '../../api/project-api.js';
import {forget} from '../../features/forget/screen.js';
import {fork} from '../../features/fork/screen.js';
import {
	askToPrune,
	carry,
	carryNext,
	editDocument,
	openNext,
	openOrAsk,
	reportArchived,
} from '../../features/handoffs/screen.js';
import {send} from '../../features/messages/screen.js';
import {isRequestIntent, performOnRequest} from '../../features/requests/screen.js';
import {attach, hide, resumeAll, startSession, stop} from '../../features/sessions/screen.js';
import {isWorktreeIntent, performOnWorktree} from '../../features/worktrees/screen.js';
import {count} from '../../text/template.js';
import {describeStart} from '../../wording/start.js';
import {showDiff} from '../reader/diff.js';
import type {Intent} from '../state/intent.js';
import {type StatePatch, say} from '../state/state.js';
import {copyText} from '../terminal/clipboard.js';
import type {Terminal} from '../terminal/terminal.js';

async function copy(text: string, what: string): Promise<StatePatch> {
	await copyText(text, process.stdout);
	return say(`Copied ${what}`);
}

/** Carries out an intent, and returns what the screen should show of it. */
export async function perform(api: ProjectApi, terminal: Terminal, intent: Intent): Promise<StatePatch> {
	if (isWorktreeIntent(intent)) return performOnWorktree(api, intent);
	if (isRequestIntent(intent)) return performOnRequest(api, intent);
	switch (intent.type) {
		case 'new':
			return startSession(api, intent);
		case 'fork':
			return fork(api, intent);
		case 'send':
			return send(api, intent);
		case 'shell':
			// A shell exits with the status of its last command, which says nothing about the shell.
			await terminal.lendToEditor(await api.call('prepareShell', intent));
			return {};
		case 'add-project': {
			const {id} = await api.call('addProject', intent);
			return {intent: {type: 'switch-project', project: id}};
		}
		case 'diff':
			return showDiff(api, intent);
		case 'attach':
			return attach(api, terminal, intent.session);
		case 'resume': {
			const start = await api.call('resumeSession', intent);
			return {notice: {text: describeStart('Resumed', start), follows: {session: start.id}}};
		}
		case 'resume-all':
			return resumeAll(api);
		case 'stop':
			return stop(api, intent);
		case 'rename': {
			const {name} = await api.call('renameSession', intent);
			return say(`Renamed to ${name}`);
		}
		case 'hide':
			return hide(api, intent);
		case 'forget':
			return forget(api, intent);

		case 'open':
			return openOrAsk(api, intent);

		case 'edit':
			return editDocument(api, terminal, intent);
		case 'draft':
			await api.call('draftDocument', intent);
			return intent.across ? carryNext(intent.handoff) : openNext(intent.handoff);
		case 'carry':
			return carry(api, intent);
		case 'retry':
			await api.call('retryScribe', intent);
			return say('The scribe is trying again');
		case 'cancel': {
			const {task} = await api.call('cancelScribe', intent);
			return say(`Stopped the scribe of ${task}`);
		}
		case 'restore': {
			const {restored} = await api.call('restoreDocument', intent);
			return say(restored ? 'Restored the document' : 'Forkline has no copy of it');
		}
		case 'archive':
			return reportArchived(await api.call('setArchived', intent), intent.archived);
		case 'archive-consumed':
			return reportArchived(await api.call('archiveConsumed', {}), true);
		case 'list-prunable':
			return askToPrune(api);
		case 'prune': {
			const deleted = await api.call('prune', intent);
			return {...say(`Deleted ${count(deleted.length, 'document')}`), undo: undefined};
		}

		case 'withdraw':
			await api.call('withdrawMessage', intent);
			return say('Withdrew the message');

		case 'copy':
			return copy(intent.text, intent.what);
		case 'copy-first-line':
			return copy(await api.call('readFirstLine', intent), 'the first line');
		case 'switch-project':
			return {view: 'sessions', filter: {}, folds: new Set(), select: intent.session};
		case 'suspend':
			terminal.suspend();
			return {};
		case 'quit':
			return process.exit(0);
	}
}
