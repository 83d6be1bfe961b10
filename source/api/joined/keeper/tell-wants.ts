import {basename} from 'node:path';
import {type RemoteWant, writeRemoteWants} from '../../../features/attention/remote-wants.js';
import {tellAttached} from '../../../features/attention/tell.js';
import {queueUp} from '../../../model/sessions/attention.js';
import type {Project} from '../../../store/project.js';
import {attempt} from '../../../system/files.js';
import type {FarState} from '../far-state.js';
import {qualify} from '../qualify.js';

let told = '[]';

/** The machines that were in touch the last time. What a machine has when it connects is shown, and rings no bell. */
let inTouch = new Set<string>();

/** Puts the live far sessions that want the user in the status line of attached sessions. */
export async function tellFarWants(all: {project: Project; state: FarState}[]): Promise<void> {
	const reached = all.filter(({state}) => !state.outOfTouch);
	const nameStore = ({project, state}: (typeof all)[number]) => qualify(state.machine.name, project.store);
	const wants = reached.flatMap((each): RemoteWant[] => {
		const live = (each.state.overview?.sessions ?? []).filter(({status}) => status !== 'ended');
		return queueUp(live.map(session => ({session}))).map(({session, want}) => ({
			store: nameStore(each),
			project: basename(each.project.root),
			session: qualify(each.state.machine.name, session.id),
			name: qualify(each.state.machine.name, session.name),
			want,
			since: session.changedAt,
			isNews: inTouch.has(nameStore(each)),
		}));
	});
	inTouch = new Set(reached.map(nameStore));
	const text = JSON.stringify(wants.map(({isNews: _, ...want}) => want));
	if (text === told) return;
	told = text;
	attempt(() => writeRemoteWants(wants));
	await tellAttached();
}
