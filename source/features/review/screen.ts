import {qualify, splitMachine} from '../../model/address.js';
import type {ProjectApi} from '../../screen/project/api.js';
import {openDiff} from '../../screen/reader/diff.js';
import type {IntentNamed} from '../../screen/state/intent.js';
import {type StatePatch, say} from '../../screen/state/state.js';

/** Shows a session's changes, and gives the detail pane the count of dirty files that was seen with them. */
export async function showDiff(api: ProjectApi, {session, scope}: IntentNamed<'diff'>): Promise<StatePatch> {
	const [changes, screen, lastReply] = await Promise.all([
		api.call('readChanges', {session, scope}),
		api.call('captureScreen', {session}).catch(() => null),
		api.call('readLastReply', {session}).catch(() => null),
	]);
	const preview = {session, screen, lastReply, dirty: changes.dirty};
	const isEmpty = changes.files.length + changes.comments.length === 0 && !changes.branch;
	if (isEmpty && !scope) return {preview, ...say('No changes')};
	const name = qualify(splitMachine(session).machine, changes.name);
	return {preview, mode: openDiff(session, {...changes, name}, Date.now())};
}

export async function sendReview(api: ProjectApi, {session}: IntentNamed<'sendReview'>): Promise<StatePatch> {
	const {to, sent, message} = await api.call('sendReview', {session});
	const {machine} = splitMachine(session);
	const sending = {to: `${qualify(machine, to)}, with ${sent}`, message: qualify(machine, message)};
	return {notice: {text: '', follows: {sendings: [sending]}}};
}
