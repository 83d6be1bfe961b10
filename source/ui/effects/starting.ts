import type {Input} from '../../api/operations.js';
import type {ProjectApi} from '../../api/project-api.js';
import {describeStart} from '../../wording/start.js';
import type {StartingIntent} from '../state/intents/starting.js';
import {type Intent, type StatePatch, say} from '../state/state.js';
import type {Terminal} from '../terminal/terminal.js';
import {openNext} from './documents.js';

async function fork(api: ProjectApi, request: Input<'fork'>): Promise<StatePatch> {
	const {id, task, next} = await api.call('fork', request);
	const forked = {...say(`Forked into ${task}`), select: id};
	if (next === 'open') return {...forked, ...openNext(id)};
	if (next === 'edit') return {...forked, editAfter: {handoff: id, open: request.open}};
	return forked;
}

const types = ['new', 'fork', 'send'];

export const isStartingIntent = (intent: Intent): intent is StartingIntent => types.includes(intent.type);

export async function performStarting(
	api: ProjectApi,
	_terminal: Terminal,
	intent: StartingIntent,
): Promise<StatePatch> {
	switch (intent.type) {
		case 'new': {
			const start = await api.call('newSession', intent);
			return {...say(describeStart('Started', start)), select: start.id};
		}
		case 'fork':
			return fork(api, intent.fork);
		case 'send': {
			const {id} = await api.call('sendMessage', intent);
			return {notice: {text: '', follows: {message: id}}};
		}
	}
}
