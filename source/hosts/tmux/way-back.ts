// Where the one key leads. Several terminals may show a session, and each goes back to the place that it came from.
import {tmux} from './command.js';
import type {Command} from './script.js';

/** Each of Forkline's sessions has the list of trips in this option, as words such as `4711=%3` and `4712=outside`. */
export const tripsOption = '@forkline-trips';

/** A client, by its pid, and the pane that it came from. */
type Trip = {client: string; from: string};

export const outside = 'outside';

/** The sessions that have Forkline's key table, and the trips of the clients that are still there, oldest first. */
export async function readTrips(socket: string, table: string): Promise<{sessions: string[]; trips: Trip[]}> {
	const printed = await tmux(
		socket,
		['list-sessions', '-F', `#{key-table} #{session_id} #{${tripsOption}}`],
		['list-clients', '-F', 'client #{client_pid}'],
	);
	const rows = printed.split('\n').map(line => line.split(' '));
	const clients = rows.filter(([kind]) => kind === 'client').map(([, pid]) => pid);
	const own = rows.filter(([kind]) => kind === table);
	const trips = [...new Set(own.flatMap(row => row.slice(2)))].flatMap(word => {
		const [client, from] = word.split('=');
		return client && from && clients.includes(client) ? [{client, from}] : [];
	});
	return {sessions: own.flatMap(([, id]) => id ?? []), trips};
}

/** A trip from one of Forkline's own sessions adds to the client's earlier ones. Any other replaces them. */
export function addTrip(trips: Trip[], trip: Trip, isFromOwnSession: boolean): Trip[] {
	const isReplaced = ({client, from}: Trip) => client === trip.client && (!isFromOwnSession || from === trip.from);
	return [...trips.filter(each => !isReplaced(each)), trip];
}

export const writeTrips = (trips: Trip[]) => trips.map(({client, from}) => ` ${client}=${from}`).join('');

/** A format that is true for a client that Forkline brought here. */
export const cameFrom = (place = '') => `#{m:* #{client_pid}=${place}*,#{${tripsOption}}}`;

/** A format that lists the server's panes, as `<%1><%2>`. */
export const everyPane = '#{S:#{W:#{P:<#{pane_id}>}}}';

/** The key's command. A client that the user brought here, or whose pane has gone, goes to its last session. */
export function goBack(trips: Trip[]): Command {
	const leave = ['if-shell', '-F', '#{client_last_session}', ['switch-client', '-l'], ['detach-client']];
	let command: Command = ['if-shell', '-F', cameFrom(outside), ['detach-client'], leave];
	for (const {client, from} of trips.filter(trip => trip.from !== outside)) {
		const isThisClient = `#{==:#{client_pid},${client}}`;
		const paneExists = `#{m:*<${from}>*,${everyPane}}`;
		const isElsewhere = `#{!=:#{pane_id},${from}}`;
		const applies = `#{&&:${isThisClient},#{&&:${paneExists},${isElsewhere}}}`;
		command = ['if-shell', '-F', applies, ['switch-client', '-t', from], command];
	}
	return command;
}
