import {readSettings} from '../../store/settings.js';
import {findProcess, signalGroup} from '../../system/process.js';
import {hasTrueColour, isOfTheTerminal, surroundingSocket} from '../../system/terminal-environment.js';
import type {Attachment, OuterKeys} from '../host.js';
import {type Command, callTmux, escapeFormat, requireOutput, tmux, tryTmux, writeScript} from './command.js';
import {describeKeys} from './detach-keys.js';
import {agentMark, chooseKeys, keyTable, nameKeys, writeKeyTable} from './keys.js';
import {isOn, isOwnSession, type Pane, type PaneFacts, readPane} from './server.js';
import {callBack, writeStatusFormat} from './status-line.js';
import {isAtLeast} from './version.js';
import {addReturnPoint, goBack, outside, readReturnPoints, returnPointsOption, writeReturnPoints} from './way-back.js';

/** `origin` is Forkline's own pane on the same server. `outer` is its pane on another. */
type Visit = Pane & {target: PaneFacts; origin?: PaneFacts; outer?: PaneFacts};

function adviseOnNewLine(target: PaneFacts): string | undefined {
	if (!isAtLeast(target.version, '3.2')) return 'New line: ctrl+j. Shift+enter needs tmux 3.2';
	return isOn(target['extended-keys']) ? undefined : 'Shift+enter needs: tmux set -s extended-keys on';
}

function listOptions(pane: string, detachOnDestroy: string): Command[] {
	return [
		['set-option', '-t', pane, 'key-table', keyTable],
		['set-option', '-t', pane, 'status', 'on'],
		// tmux draws the line this often, and so drops the name of a session that was killed.
		['set-option', '-t', pane, 'status-interval', '2'],
		// A step to this pane that was killed half way may have left its keys turned off.
		['select-pane', '-e', '-t', pane],
		// Without the mouse, the wheel would send arrow keys and the text that has scrolled away is out of reach.
		['set-option', '-t', pane, ...(readSettings().mouse ? ['mouse', 'on'] : ['-u', 'mouse'])],
		// When the agent exits, a client that came from another tmux session returns there.
		['set-option', '-t', pane, 'detach-on-destroy', detachOnDestroy],
		['set-option', '-p', '-t', pane, agentMark, 'on'],
		// Notifications and progress reach the terminal through this. tmux before 3.3 always lets them through.
		['set-option', '-pq', '-t', pane, 'allow-passthrough', 'on'],
	];
}

/** New panes start where the agent works now. `attach-session` sets that, before it fails for want of a terminal. */
async function followFolder({socket, pane, target}: Visit): Promise<void> {
	if (!target.pane_current_path || target.pane_current_path === target.session_path) return;
	await tryTmux(socket, ['attach-session', '-E', '-t', pane, '-c', '#{pane_current_path}']);
}

/** The commands that keep the server's variables, which may be of another account, from panes that the user adds. */
async function hideServerVariables({socket, pane, target}: Visit): Promise<Command[]> {
	// A session of the first release has no variables of its own to take their place.
	if (!target['@forkline']) return [];
	const divider = 'forkline-session';
	const printed = await tmux(
		socket,
		['show-environment', '-g'],
		['display-message', '-p', divider],
		['show-environment', '-t', pane],
	);
	const listNames = (text: string) => [...text.matchAll(/^-?([A-Za-z_]\w*)(=|$)/gm)].flatMap(([, name]) => name ?? []);
	const [server = [], own = []] = printed.split(`${divider}\n`).map(listNames);
	const stale = server.filter(name => !own.includes(name) && !isOfTheTerminal(name));
	return stale.map(name => ['set-environment', '-r', '-t', pane, name]);
}

/** What this terminal can do, though tmux may not know it from the terminal's name. */
function listFeatureFlags(target: PaneFacts): string[] {
	const features = [...(hasTrueColour() ? ['RGB'] : []), ...(isOn(target['extended-keys']) ? ['extkeys'] : [])];
	return features.length > 0 && isAtLeast(target.version, '3.2') ? ['-T', features.join()] : [];
}

/** Switches this terminal to the pane, or returns the command that shows it and then runs `afterwards`. */
async function show({socket, pane, target, origin}: Visit, afterwards: string[][]): Promise<Attachment['command']> {
	if (origin) {
		await tmux(socket, ['switch-client', '-t', pane]);
		return undefined;
	}
	const commands = [['attach-session', '-t', pane], ...afterwards].flatMap(command => [';', ...command]).slice(1);
	const args = ['-u', ...listFeatureFlags(target), '-S', socket, ...commands];
	return {program: 'tmux', args, env: {...process.env, TMUX: undefined}, drawsAtOnce: true};
}

/** An agent may have been left suspended, or be waiting to be continued. */
function continueAgent(target: PaneFacts): void {
	const leader = findProcess(Number(target.pane_pid));
	if (leader) signalGroup(leader, 'SIGCONT');
}

async function attachToOwn(visit: Visit, setting: OuterKeys['setting']): Promise<Attachment> {
	const {socket, pane, target, origin, outer} = visit;
	const [known, hidden] = await Promise.all([
		readReturnPoints(socket, keyTable),
		hideServerVariables(visit),
		followFolder(visit),
	]);
	const sessions = [...new Set([...known.sessions, target.session_id])];
	const returnPoints = origin
		? addReturnPoint(known.returnPoints, {client: origin.client_pid, from: origin.pane_id}, isOwnSession(origin))
		: known.returnPoints;
	const keys = chooseKeys(target, outer, {...readSettings().keys, ...setting});
	const advice = adviseOnNewLine(target);
	// The user may step from one of these sessions to another, and the key table is the same in all.
	const shared = sessions.flatMap(session => [
		['set-option', '-q', '-t', session, returnPointsOption, writeReturnPoints(returnPoints)],
		['set-option', '-q', '-t', session, 'status-format[0]', writeStatusFormat(keys, advice)],
	]);
	const goNext = ['run-shell', '-b', `${escapeFormat(callBack('next', socket))} #{client_pid} || true`];
	const options = listOptions(pane, origin ? 'off' : 'on');
	const script =
		writeKeyTable(target, keys, goBack(returnPoints), goNext) + writeScript([...options, ...hidden, ...shared]);
	requireOutput(await callTmux({socket, commands: [], script}));
	continueAgent(target);

	const noteReturnPoint = sessions.map(id => [
		'set-option',
		'-qaF',
		'-t',
		id,
		returnPointsOption,
		` #{client_pid}=${outside}`,
	]);
	return {wayBack: nameKeys(keys.back).long, advice, command: await show(visit, noteReturnPoint)};
}

/** Readies one of Forkline's sessions for a terminal that comes from another, whose keys and way back it takes over. */
export async function prepareStep(address: Pane, target: PaneFacts, fromPane: string): Promise<void> {
	const {socket, pane} = address;
	const visit = {...address, target};
	const names = ['detach-on-destroy', returnPointsOption, 'status-format[0]'];
	const [printed, hidden] = await Promise.all([
		tmux(socket, ...names.map(name => ['show-options', '-v', '-t', fromPane, name])),
		hideServerVariables(visit),
		followFolder(visit),
	]);
	const [detachOnDestroy = 'on', returnPoints = '', format = ''] = printed.split('\n');
	const taken = [
		['set-option', '-t', pane, returnPointsOption, returnPoints],
		['set-option', '-t', pane, 'status-format[0]', format],
	];
	const script = writeScript([...listOptions(pane, detachOnDestroy), ...hidden, ...taken]);
	requireOutput(await callTmux({socket, commands: [], script}));
	continueAgent(target);
}

function chooseReturnCommand({target, origin}: Visit): string {
	if (!origin) return 'detach-client';
	if (origin.session_id !== target.session_id) return 'switch-client -l';
	return origin.window_id === target.window_id ? 'last-pane' : 'last-window';
}

export async function attach(address: Pane, ours: boolean, outerKeys?: OuterKeys): Promise<Attachment> {
	const around = surroundingSocket();
	const [target, here] = await Promise.all([
		readPane(address.socket, address.pane),
		// TMUX may name a server that has gone.
		around ? readPane(around).catch(() => undefined) : undefined,
	]);
	const outer = outerKeys?.tmux ? {...target, ...outerKeys.tmux} : here;
	const visit: Visit = {...address, target, ...(around === address.socket ? {origin: here} : {outer})};
	// The user may have moved the agent's pane into a session of their own.
	if (ours && isOwnSession(target)) return attachToOwn(visit, outerKeys?.setting);
	return {wayBack: describeKeys(chooseReturnCommand(visit), target, visit.outer), command: await show(visit, [])};
}
