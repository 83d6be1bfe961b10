import {fork} from '../../features/fork/screen.js';
import {
	archive,
	archiveConsumed,
	askToPrune,
	carry,
	carryNext,
	editDocument,
	openNext,
	openOrAsk,
	prune,
} from '../../features/handoffs/screen.js';
import {send} from '../../features/messages/screen.js';
import {isRequestIntent, performOnRequest} from '../../features/requests/screen.js';
import {sendReview, showDiff} from '../../features/review/screen.js';
import {attach, hide, resume, resumeAll, startSession, stop} from '../../features/sessions/screen.js';
import {chooseRemote, openShareForm, sendShare, takeShare} from '../../features/share/screen.js';
import {isWorktreeIntent, performOnWorktree} from '../../features/worktrees/screen.js';
import {addressOn, qualify, splitMachine} from '../../model/address.js';
import {listFields, type Operation} from '../../operation.js';
import {operations} from '../../operations.js';
import {copyText} from '../../system/clipboard.js';
import type {ProjectApi} from '../project/api.js';
import {askQuestion} from '../state/dialogs.js';
import type {Intent, OperationIntent} from '../state/intent.js';
import {type StatePatch, say} from '../state/state.js';
import type {Terminal} from '../terminal/terminal.js';

async function copy(text: string, what: string): Promise<StatePatch> {
	await copyText(text, process.stdout);
	return say(`Copied ${what}`);
}

/** Calls an operation, and shows its question or its notice. */
async function performOperation(api: ProjectApi, intent: OperationIntent): Promise<StatePatch> {
	const {type, ...input} = intent;
	const declared: Operation = await operations[type]();
	const {key = ''} = listFields(declared).find(each => each.names && each.key in input) ?? {};
	const {machine} = splitMachine(String(Reflect.get(input, key) ?? ''));
	const source = {input, ...addressOn(machine)};
	const output = await api.call(type, input as never);
	const question = declared.question?.(output, source);
	if (question) {
		// The question has that machine's own ids.
		const agreed = Object.assign({}, intent, question.agreed, {[key]: Reflect.get(input, key)});
		return askQuestion({title: question.text, lines: question.lines, yes: question.yes, intent: agreed});
	}
	const text = declared.notice?.(output, source) ?? [await declared.text?.(output, source)].flat().join('; ');
	// What was destroyed cannot be brought back by an earlier undo.
	return {...say(text), ...(declared.effect === 'destroys' && {undo: undefined})};
}

/** Carries out an intent, and returns what the screen should show of it. `all` are the projects in sight. */
export async function perform(api: ProjectApi, terminal: Terminal, intent: Intent, all = [api]): Promise<StatePatch> {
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
			await terminal.lendToEditor(await api.call('openShell', intent));
			return {};
		case 'add-project': {
			const {id} = await api.call('addProject', intent);
			return {intent: {type: 'switch-project', project: id}};
		}
		case 'diff':
			return showDiff(api, intent);
		case 'sendReview':
			return sendReview(api, intent);
		case 'attach':
			return attach(api, terminal, intent.session);
		case 'resume':
			return resume(api, intent.session);
		case 'resume-all':
			return resumeAll(all);
		case 'stop':
			return stop(api, intent);
		case 'hide':
			return hide(api, intent);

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
			return say('Writing the handoff again');
		case 'cancel': {
			const {machine, task} = (await api.call('cancelScribe', intent)).handoff;
			return say(`Stopped writing ${qualify(machine, task)}`);
		}
		case 'restore': {
			const restored = await api.call('handoff restore', {document: intent.handoff});
			return say(
				'handoffs' in restored && restored.handoffs.length > 0 ? 'Restored the document' : 'Forkline has no copy of it',
			);
		}
		case 'archive':
			return archive(api, intent);
		case 'archive-consumed':
			return archiveConsumed(api);
		case 'list-prunable':
			return askToPrune(api);
		case 'prune':
			return prune(api, intent.handoffs);

		case 'begin-share':
			return openShareForm(api, intent);
		case 'send-share':
			return sendShare(api, terminal, intent);
		case 'choose-remote':
			return chooseRemote(api);
		case 'take-share':
			return takeShare(api, intent);

		case 'withdraw':
			await api.call('cancel', {target: intent.message});
			return say('Withdrew the message');

		case 'copy':
			return copy(intent.text, intent.what);
		case 'copy-first-line':
			return copy((await api.call('copy', {handoff: intent.handoff, firstLine: true})).text, 'the first line');
		case 'switch-project':
			return {view: 'sessions', filter: {}, folds: new Set(), select: intent.session};
		case 'suspend':
			terminal.suspend();
			return {};
		case 'quit':
			return process.exit(0);
		default:
			return performOperation(api, intent);
	}
}
