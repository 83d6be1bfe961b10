import {remember} from '../../screen/followers/choices.js';
import type {ProjectApi} from '../../screen/project/api.js';
import type {IntentNamed} from '../../screen/state/intent.js';
import {here} from '../../screen/state/machines.js';
import type {StatePatch} from '../../screen/state/state.js';
import {waitUntil} from '../../system/wait.js';
import {openNext} from '../handoffs/screen.js';

/** In milliseconds. */
const longestWaitForRow = 2000;

export async function fork(api: ProjectApi, intent: IntentNamed<'fork'>): Promise<StatePatch> {
	const {route} = intent;
	const {id, next} = await api.call('fork', {...intent.fork, machine: route && (route.to ?? here)});
	// If neither end is here, the handoff is seen only once its machine has told of it.
	const isShown = async () => (await api.overview()).handoffs.some(handoff => handoff.id === id);
	if (route) await waitUntil(isShown, longestWaitForRow, 100);
	await remember(api, intent.remember);
	const {open, edit} = intent.fork;
	// This text shows only for a fork in another project, whose handoffs are not watched.
	const text = `Began to fork ${intent.sourceName}. Go to its project to follow the fork`;
	const forked = {notice: {text, follows: {handoff: id, opens: open || edit === true}}, select: id};
	if (next === 'open') return {...forked, ...openNext(id)};
	if (next === 'edit') return {...forked, editAfter: {handoff: id, open, across: route !== undefined}};
	return forked;
}
