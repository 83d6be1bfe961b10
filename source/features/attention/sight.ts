import {listClients} from '../../hosts/tmux/clients.js';
import {listViewers} from '../../hosts/viewers.js';
import type {Address} from '../../model/sessions/facts.js';

/** Whether a terminal is known to show the session at this address. */
export async function isInSight(address: Address | undefined): Promise<boolean> {
	if (!address) return false;
	if (address.host === 'background') return listViewers().some(({job}) => job === address.job);
	return (await listClients(address.socket)).some(({pane}) => pane === address.pane);
}
