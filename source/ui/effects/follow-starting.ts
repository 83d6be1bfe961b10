import {isDeepStrictEqual} from 'node:util';
import {type Notice, selectedRow} from '../state/state.js';
import type {Follower} from './follower.js';

/** The choices are read anew when any of this changes. */
type Occasion = {api: string; project: string | undefined; follows: Notice['follows']};

/** Reads the forms' choices at launch, in another project, and after each start or fork. An open form keeps its own. */
export const followStarting: Follower = ({getState, update, findApi}) => {
	let last: Occasion | undefined;

	async function read(occasion: Occasion): Promise<void> {
		const api = findApi(getState());
		const choices = await api.call('readChoices', {}).catch(() => ({}));
		if (occasion !== last) return;
		const {starting} = getState();
		const remembered = {project: occasion.project, choices};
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
