// The status line of Forkline's sessions. Its format is fixed, and takes all names from options, which tmux does not expand.

import type {Want} from '../../model/sessions/attention.js';
import {runtimePath} from '../../store/runtime.js';
import {settingsHome, stateHome} from '../../system/home.js';
import {printable} from '../../text/printable.js';
import {quoteForShell} from '../../text/template.js';
import {textWidth, truncate} from '../../text/width.js';
import {type Command, callTmux, tryTmux, writeScript} from './command.js';
import {keyTable, nameKeys, type OwnKeys} from './keys.js';
import {cameFrom, everyPane} from './way-back.js';

/** The start of a shell command by which tmux calls Forkline. tmux would show its output over the pane, so it has none. */
export function callBack(action: 'next' | 'look', socket: string): string {
	const homes = [`FORKLINE_PLUGIN_STATE=${stateHome()}`, `FORKLINE_PLUGIN_SETTINGS=${settingsHome()}`];
	const words = ['env', ...homes, runtimePath('node'), runtimePath('current', 'cli.js'), 'from-tmux', action, socket];
	return `>/dev/null 2>&1 ${words.map(quoteForShell).join(' ')}`;
}

/** A session that wants the user. It has a `pane` if it runs on this server. */
type Wanting = {name: string; project: string; want: Want; pane?: string};

/** An agent's pane, and the name of its project. */
type AgentPane = {pane: string; project: string};

const slots = [0, 1, 2];
const textOption = (slot: number) => `@forkline-want-${slot}`;
const paneOption = (slot: number) => `@forkline-want-${slot}-pane`;

/** It is set while the key has a session to go to. */
const nextOption = '@forkline-next';

/** The agent's pane while its last turn is unread, and the command that runs when a terminal shows that pane. */
const unreadOption = '@forkline-unread';
const lookOption = '@forkline-look';

/** No hook fires on a kill, so tmux itself leaves out a session whose pane has gone. */
const showSlot = (slot: number) => `#{?#{m:*#{${paneOption(slot)}}*,${everyPane}},#{${textOption(slot)}},}`;

export function writeStatusFormat(keys: OwnKeys, advice = ''): string {
	const wants = slots.map(showSlot).join('');
	const hasWants = `#{!=:${wants},}`;
	const windows = '#{W: #I:#W#F}';
	const roomyAdvice = `#{?#{m/r:^(8[3-9]|9.|...)$,#{client_width}}, ${advice},}`;
	const usual = `#{?#{==:#{session_windows},1},${roomyAdvice},${windows}}`;
	const look = `#{?#{==:#{pane_id},#{${unreadOption}}},#(#{${lookOption}}),}`;
	const [back, next] = [nameKeys(keys.back), nameKeys(keys.next)];
	const nameNext = (key: string) => (key ? `#{?#{&&:${hasWants},#{${nextOption}}},Next: ${key}  ,}` : '');
	const long = `${nameNext(next.long)}#{?${cameFrom()},Back to Forkline,Leave}: ${back.long} `;
	const short = `${nameNext(next.short)}#{?${cameFrom()},Back,Leave}: ${back.short} `;
	const isCrowded = `#{&&:${hasWants},#{m/r:^(10.|..)$,#{client_width}}}`;
	return `${look}#{?${hasWants},${wants},${usual}}#[align=right]#{?${isCrowded},${short},${long}}`;
}

/** The columns that the two keys leave of 80. */
const room = 80 - ' Next: ctrl+q n  Leave: ctrl+q q '.length;
const shortestName = 12;

/** As many of the sessions as fit, with a count of the rest after the last. */
export function fitWants(wanting: readonly Pick<Wanting, 'name' | 'want'>[]): string[] {
	const texts: string[] = [];
	let free = room;
	for (const {name, want} of wanting.slice(0, slots.length)) {
		const later = wanting.length - texts.length - 1;
		const forName = free - `  ${want} `.length - (later > 0 ? ` +${later}`.length : 0);
		if (forName < Math.min(shortestName, textWidth(name))) break;
		const text = ` ${truncate(name, forName)} ${want} `;
		texts.push(text);
		free -= textWidth(text);
	}
	const rest = wanting.length - texts.length;
	return texts.map((text, index) => (rest > 0 && index === texts.length - 1 ? `${text} +${rest}` : text));
}

const styles: Record<Want, string> = {
	'needs you': '#[bold,reverse]',
	'asked you': '#[bold]',
	failed: '#[bold]',
	full: '#[bold]',
	done: '',
};

/** When it draws the line, tmux reads `#[` as a style, and `##` as one `#`. */
const styleWant = (text: string, want: Want) => `${styles[want]}${text.replaceAll('#', '##')}#[default]`;

function listValues(panes: string[], queue: readonly Wanting[], agents: readonly AgentPane[]): string[][] {
	const isHere = ({pane}: {pane?: string}) => pane !== undefined && panes.includes(pane);
	const ownProject = agents.find(isHere)?.project;
	const others = queue
		.filter(each => !isHere(each))
		.map(each => ({
			...each,
			name: printable(each.project === ownProject ? each.name : `${each.project}/${each.name}`),
		}));
	const texts = fitWants(others);
	const slotValues = slots.flatMap(slot => {
		const text = texts[slot];
		const other = others[slot];
		return [
			[textOption(slot), text && other ? styleWant(text, other.want) : ''],
			[paneOption(slot), other?.pane ? `<${other.pane}>` : ''],
		];
	});
	const unread = queue.find(each => isHere(each) && each.want !== 'needs you' && each.want !== 'asked you');
	return [...slotValues, [nextOption, others.some(({pane}) => pane) ? 'on' : ''], [unreadOption, unread?.pane ?? '']];
}

/** The panes of each tmux session that has Forkline's status line. */
export async function listOwnPanes(socket: string): Promise<Map<string, string[]>> {
	const printed = await tryTmux(socket, ['list-panes', '-a', '-F', '#{key-table} #{session_id} #{pane_id}']);
	const sessions = new Map<string, string[]>();
	for (const row of printed.ok ? printed.value.split('\n') : []) {
		const [table, session = '', pane = ''] = row.split(' ');
		if (table === keyTable) sessions.set(session, [...(sessions.get(session) ?? []), pane]);
	}
	return sessions;
}

/** Has each of these tmux sessions name the others that want the user. */
export async function showWants(
	socket: string,
	sessions: Map<string, string[]>,
	queue: readonly Wanting[],
	agents: readonly AgentPane[],
): Promise<void> {
	const look = [lookOption, `${callBack('look', socket)} &`];
	const commands = [...sessions].flatMap(([session, panes]): Command[] =>
		[look, ...listValues(panes, queue, agents)].map(option => ['set-option', '-q', '-t', session, ...option]),
	);
	if (commands.length > 0) await callTmux({socket, commands: [], script: writeScript(commands)});
}
