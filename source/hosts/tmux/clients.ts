import {tryTmux} from './command.js';

/** A terminal that is attached to a tmux server, and the pane that it shows. */
export type Client = {
	pid: string;
	tty: string;
	pane: string;
	/** The key table of its session, and the one in which its next key is looked up. */
	sessionTable: string;
	nextTable: string;
};

/** A server that has gone has none. */
export async function listClients(socket: string): Promise<Client[]> {
	const format = '#{client_pid} #{client_tty} #{pane_id} #{key-table} #{client_key_table}';
	const printed = await tryTmux(socket, ['list-clients', '-F', format]);
	const rows = printed.ok ? printed.value.split('\n').filter(Boolean) : [];
	return rows.map(row => {
		const [pid = '', tty = '', pane = '', sessionTable = '', nextTable = ''] = row.split(' ');
		return {pid, tty, pane, sessionTable, nextTable};
	});
}
