import type {ProjectApi} from '../../api/project-api.js';
import {remember} from '../../screen/followers/choices.js';
import type {IntentNamed} from '../../screen/state/intent.js';
import type {StatePatch} from '../../screen/state/state.js';
import {openNext} from '../handoffs/screen.js';

export async function fork(api: ProjectApi, intent: IntentNamed<'fork'>): Promise<StatePatch> {
	const {route} = intent;
	const {id, next} = await (route ? api.call('forkAcross', {...intent.fork, route}) : api.call('fork', intent.fork));
	await remember(api, intent.remember);
	const {open, edit} = intent.fork;
	// This text shows only for a fork in another project, whose handoffs are not watched.
	const text = `Began to fork ${intent.sourceName}. Go to its project to follow the fork`;
	const forked = {notice: {text, follows: {handoff: id, opens: open || edit === true}}, select: id};
	if (next === 'open') return {...forked, ...openNext(id)};
	if (next === 'edit') return {...forked, editAfter: {handoff: id, open, across: route !== undefined}};
	return forked;
}
