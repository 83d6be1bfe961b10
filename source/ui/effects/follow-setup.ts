import type {ProjectApi} from '../../api/project-api.js';
import {describeSetup} from '../../wording/worktree-setup.js';
import type {Notice} from '../state/state.js';
import type {Follower} from './follower.js';

/** Shows the progress of a new worktree's set-up above the footer. Between reports, it only waits. */
export const followSetup: Follower = ({getState, update, findApi}) => {
	const followed = new Set<string>();
	let shown: Notice | undefined;

	function show(text: string): void {
		const {notice} = getState();
		const isOwn = notice !== undefined && notice === shown;
		if (text === '') {
			shown = undefined;
			if (isOwn) update({notice: undefined});
			return;
		}
		// The first report replaces the form's own notice. From then on, the outcome of another action comes first.
		const mayReplace = notice === undefined || isOwn || (!shown && !notice.failed);
		if (!mayReplace || notice?.text === text) return;
		shown = {text};
		update({notice: shown});
	}

	async function follow(api: ProjectApi): Promise<void> {
		followed.add(api.id);
		for (;;) show((await api.call('waitForSetupReport', {})).map(describeSetup).join(' · '));
	}

	return () => {
		const state = getState();
		// Only a form can ask for a new worktree.
		if (state.mode.kind !== 'form') return;
		const api = findApi(state);
		if (!followed.has(api.id)) follow(api).catch(() => followed.delete(api.id));
	};
};
