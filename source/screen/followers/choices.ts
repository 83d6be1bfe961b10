import {isDeepStrictEqual} from 'node:util';
import type {Choices} from '../../store/form-choices.js';
import type {ProjectApi} from '../project/api.js';
import {type Notice, selectedRow} from '../state/state.js';
import type {Follower} from './follower.js';

/** The work has begun by now, so choices that cannot be stored must not make it look refused. */
export async function remember(api: ProjectApi, choices: Choices = {}): Promise<void> {
	if (Object.keys(choices).length > 0) await api.call('rememberChoices', {choices}).catch(() => undefined);
}

/** The choices are read again when any of this changes. */
type Trigger = {api: string; project: string | undefined; follows: Notice['follows']};

/** Reads the forms' choices at launch, in another project, and after each start or fork. An open form keeps its own. */
export const followChoices: Follower = ({getState, update, findApi}) => {
	let last: Trigger | undefined;

	async function read(trigger: Trigger): Promise<void> {
		const api = findApi(getState());
		const choices = await api.call('readChoices', {}).catch(() => ({}));
		if (trigger !== last) return;
		const {starting} = getState();
		const remembered = {project: trigger.project, choices};
		if (!isDeepStrictEqual(remembered, starting?.remembered)) update({starting: {...starting, remembered}});
	}

	return () => {
		const state = getState();
		const api = findApi(state).id;
		const project = selectedRow(state)?.project?.id;
		const follows = state.notice?.follows ?? last?.follows;
		if (api === last?.api && project === last.project && follows === last.follows) return;
		last = {api, project, follows};
		void read(last);
	};
};
