// Where the one key leads. Several terminals may show a session, and each goes back to the place that it came from.
import {type Command, tmux} from './command.js';

/** Each of Forkline's sessions has the list of return points in this option, as words such as `4711=%3` and `4712=outside`. */
export const returnPointsOption = '@forkline-trips';

/** A client, by its pid, and the pane that it came from. */
type ReturnPoint = {client: string; from: string};

export const outside = 'outside';

/** The sessions that have Forkline's key table, and the return points of the clients that are still there, oldest first. */
export async function readReturnPoints(
	socket: string,
	table: string,
): Promise<{sessions: string[]; returnPoints: ReturnPoint[]}> {
	const printed = await tmux(
		socket,
		['list-sessions', '-F', `#{key-table} #{session_id} #{${returnPointsOption}}`],
		['list-clients', '-F', 'client #{client_pid}'],
	);
	const rows = printed.split('\n').map(line => line.split(' '));
	const clients = rows.filter(([kind]) => kind === 'client').map(([, pid]) => pid);
	const own = rows.filter(([kind]) => kind === table);
	const returnPoints = [...new Set(own.flatMap(row => row.slice(2)))].flatMap(word => {
		const [client, from] = word.split('=');
		return client && from && clients.includes(client) ? [{client, from}] : [];
	});
	return {sessions: own.flatMap(([, id]) => id ?? []), returnPoints};
}

/** A return point in one of Forkline's own sessions adds to the client's earlier ones. Any other replaces them. */
export function addReturnPoint(
	returnPoints: ReturnPoint[],
	point: ReturnPoint,
	isFromOwnSession: boolean,
): ReturnPoint[] {
	const isReplaced = ({client, from}: ReturnPoint) =>
		client === point.client && (!isFromOwnSession || from === point.from);
	return [...returnPoints.filter(each => !isReplaced(each)), point];
}

export const writeReturnPoints = (returnPoints: ReturnPoint[]) =>
	returnPoints.map(({client, from}) => ` ${client}=${from}`).join('');

/** A format that is true for a client that Forkline brought here. */
export const cameFrom = (place = '') => `#{m:* #{client_pid}=${place}*,#{${returnPointsOption}}}`;

/** A format that lists the server's panes, as `<%1><%2>`. */
export const everyPane = '#{S:#{W:#{P:<#{pane_id}>}}}';

/** The key's command. A client that the user brought here, or whose pane has gone, goes to its last session. */
export function goBack(returnPoints: ReturnPoint[]): Command {
	const leave = ['if-shell', '-F', '#{client_last_session}', ['switch-client', '-l'], ['detach-client']];
	let command: Command = ['if-shell', '-F', cameFrom(outside), ['detach-client'], leave];
	for (const {client, from} of returnPoints.filter(point => point.from !== outside)) {
		const isThisClient = `#{==:#{client_pid},${client}}`;
		const paneExists = `#{m:*<${from}>*,${everyPane}}`;
		const isElsewhere = `#{!=:#{pane_id},${from}}`;
		const applies = `#{&&:${isThisClient},#{&&:${paneExists},${isElsewhere}}}`;
		command = ['if-shell', '-F', applies, ['switch-client', '-t', from], command];
	}
	return command;
}
