import {tryTmux} from './command.js';

/** A terminal that is attached to a tmux server, and the pane that it shows. */
export type Client = {name: string; tty: string; pane: string; sessionTable: string; awaitedTable: string};

const clientFormat = '#{pane_id} #{key-table} #{client_key_table} #{client_tty} #{client_name}';

/** A server that has gone has none. */
export async function listClients(socket: string): Promise<Client[]> {
	const printed = await tryTmux(socket, ['list-clients', '-F', clientFormat]);
	const rows = printed.ok ? printed.value.split('\n').filter(Boolean) : [];
	return rows.map(row => {
		const [pane = '', sessionTable = '', awaitedTable = '', tty = '', name = ''] = row.split(' ');
		return {name, tty, pane, sessionTable, awaitedTable};
	});
}
