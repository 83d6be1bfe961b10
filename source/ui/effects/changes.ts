import {basename} from 'node:path';
import {isDeepStrictEqual} from 'node:util';
import {readOverview} from '../../api/overview.js';
import {readBranch} from '../../git/checkout.js';
import {documentExists} from '../../model/handoffs/handoff.js';
import type {Project} from '../../store/project.js';
import type {Settings} from '../../store/settings.js';
import {minute} from '../../text/time.js';
import {listSessions} from '../../tracker/lists.js';
import {allProjects} from '../../tracker/projects.js';
import {isRefreshDue} from '../../tracker/refresh.js';
import type {ScreenState, StatePatch} from '../state/state.js';

export const readTitle = (project: Project) =>
	[basename(project.root), readBranch(process.cwd())].filter(Boolean).join(' · ');

/** What has changed in the store since a state was made; nothing, if the screen would look the same. */
export function findChanges(state: ScreenState, project: Project): StatePatch | undefined {
	const now = Date.now();
	const fresh = {
		overview: readOverview(project),
		projects:
			state.view === 'projects' ? allProjects().map(each => ({project: each, sessions: listSessions(each)})) : [],
		title: readTitle(project),
	};
	const changed = Object.entries(fresh).filter(
		([part, value]) => !isDeepStrictEqual(value, state[part as keyof typeof fresh]),
	);
	const ticking = fresh.overview.handoffs.some(handoff => handoff.scribe) || Math.abs(now - state.now) >= minute;
	return changed.length > 0 || ticking ? {...Object.fromEntries(changed), now} : undefined;
}

/** Whether something that no write announces may have changed what the screen shows. It is cheap to ask. */
export const mayHaveChanged = async ({view, overview}: ScreenState, project: Project) =>
	view === 'projects' ||
	overview.handoffs.some(
		handoff => handoff.scribe || (!handoff.archived && documentExists(handoff) !== handoff.documentExists),
	) ||
	isRefreshDue(project);

const waitingIn = ({overview, projects}: Pick<ScreenState, 'overview' | 'projects'>) =>
	[overview, ...projects].flatMap(({sessions}) =>
		sessions.filter(({status, hidden}) => status === 'waiting' && !hidden),
	);

/** Makes a function that tells the user, once, of each session that has come to need them. */
export function announcer(first: ScreenState, notify: Settings['notify']): (state: ScreenState) => void {
	let known = new Set(waitingIn(first).map(({id}) => id));
	return state => {
		const waiting = waitingIn(state);
		const fresh = waiting.find(({id}) => !known.has(id));
		known = new Set(waiting.map(({id}) => id));
		if (fresh && notify === 'bell') process.stdout.write('\u0007');
		if (fresh && notify === 'desktop')
			void import('../terminal/desktop.js').then(({notifyDesktop}) =>
				notifyDesktop(`${fresh.name} needs you`, process.stdout),
			);
	};
}
