import {isDeepStrictEqual} from 'node:util';
import type {ProjectApi} from '../../api/project-api.js';
import type {Notice} from '../state/state.js';
import type {Follower} from './follower.js';

/** Reads the forms' choices at launch, in another project, and after each start or fork. An open form keeps its own. */
export const followStarting: Follower = ({getState, update, findApi}) => {
	let readFor: {project: string; follows: Notice['follows']} | undefined;

	async function read(api: ProjectApi): Promise<void> {
		const choices = await api.call('readChoices', {}).catch(() => ({}));
		if (api.id !== readFor?.project) return;
		const {starting} = getState();
		const remembered = {project: api.id, choices};
		if (!isDeepStrictEqual(remembered, starting?.remembered)) update({starting: {...starting, remembered}});
	}

	return () => {
		const state = getState();
		const api = findApi(state);
		const follows = state.notice?.follows ?? readFor?.follows;
		if (api.id === readFor?.project && follows === readFor.follows) return;
		readFor = {project: api.id, follows};
		void read(api);
	};
};
