import type {SessionView} from '../../tracker/views.js';
import type {ScreenState} from '../state/state.js';

export type NotifySetting = 'bell' | 'desktop' | 'off';

const listWaiting = ({overview, projects}: ScreenState) =>
	[overview, ...projects].flatMap(({sessions}) =>
		sessions.filter(({status, hidden}) => status === 'waiting' && !hidden),
	);

async function announce({name}: SessionView, notify: NotifySetting): Promise<void> {
	if (notify === 'bell') process.stdout.write('\u0007');
	if (notify !== 'desktop') return;
	const {notifyDesktop} = await import('../terminal/desktop.js');
	await notifyDesktop(`${name} needs you`, process.stdout);
}

/** Tells the user when a session has come to need them between two states. */
export function announceWaiting(before: ScreenState, after: ScreenState, notify: NotifySetting): void {
	if (before.overview === after.overview && before.projects === after.projects) return;
	const known = new Set(listWaiting(before).map(({id}) => id));
	const newcomer = listWaiting(after).find(({id}) => !known.has(id));
	if (newcomer) void announce(newcomer, notify);
}
