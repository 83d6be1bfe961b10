// Reads a tmux server's panes, keys and clients.
import type {Address} from '../../model/sessions/facts.js';
import {tmux, tryTmux} from './command.js';

export type Pane = Extract<Address, {host: 'tmux'}>;

type KeyBinding = {table: string; key: string; command: string; line: string};

const paneFields = [
	'version',
	'prefix',
	'prefix2',
	'key-table',
	'extended-keys',
	'@forkline',
	'session_id',
	'session_name',
	'session_path',
	'window_id',
	'pane_id',
	'pane_pid',
	'pane_current_path',
	'client_pid',
] as const;

/** A pane, with its session's options and the client that was last used there. */
export type PaneFacts = Record<(typeof paneFields)[number], string> & {bindings: KeyBinding[]};

const separator = '<forkline>';

/** tmux lists a key as it would have to be typed in tmux.conf. */
const unquoteKey = (key: string) => key.replace(/^(["'])(.+)\1$/, '$2').replace(/\\(.)/, '$1');

function parseBinding(line: string): KeyBinding[] {
	const [, table, key, command] = /^bind-key\s+(?:-r\s+)?-T (\S+)\s+(\S+)\s+(.*)$/.exec(line) ?? [];
	return table && key && command ? [{table, key: unquoteKey(key), command: command.trim(), line}] : [];
}

/** With no `pane`, it is the one that this process runs in. */
export async function readPane(socket: string, pane?: string): Promise<PaneFacts> {
	const format = paneFields.map(field => `#{${field}}${separator}`).join('');
	const printed = await tmux(socket, ['display-message', '-p', ...(pane ? ['-t', pane] : []), format], ['list-keys']);
	const values = printed.split(separator);
	const keyLines = values.slice(paneFields.length).join(separator).split('\n');
	const fields = Object.fromEntries(paneFields.map((field, index) => [field, values[index] ?? '']));
	return {...(fields as Omit<PaneFacts, 'bindings'>), bindings: keyLines.flatMap(parseBinding)};
}

/** Sessions of the first release have no mark, only their name. */
export const isOwnSession = (facts: PaneFacts) =>
	facts['@forkline'] !== '' || facts.session_name.startsWith('forkline-');

/** tmux prints a switch as a word or as a digit, by its version. */
export const isOn = (value: string) => !['', '0', 'off'].includes(value);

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
