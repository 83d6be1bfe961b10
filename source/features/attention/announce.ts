// Tells attached terminals which other sessions want the user: in tmux's status line, and by a bell or a notice.

import {closeSync, constants, openSync, writeSync} from 'node:fs';
import {join} from 'node:path';
import {isatty} from 'node:tty';
import {keyTable} from '../../hosts/tmux/keys.js';
import {type Client, listClients} from '../../hosts/tmux/server.js';
import {listOwnPanes, showWants} from '../../hosts/tmux/status-line.js';
import {listViewers, type Viewer} from '../../hosts/viewers.js';
import {readAnnounced, writeAnnounced} from '../../model/sessions/announced.js';
import {describeWant, queueUp, type Want, wants} from '../../model/sessions/attention.js';
import type {Address} from '../../model/sessions/facts.js';
import {readSettings} from '../../store/settings.js';
import {notifyDesktop} from '../../system/desktop.js';
import {attempt} from '../../system/files.js';
import {stateHome} from '../../system/home.js';
import {withLock} from '../../system/lock.js';
import {findPane, type Live, listAllLive, projectName, readWantRecord} from './live.js';
import {markRead} from './mark-read.js';
import {type RemoteWant, readRemoteWants} from './remote-wants.js';

/** Writes to another process's terminal. One that has closed, or is stalled, is passed over. */
function writeToTerminal(device: string, text: string): void {
	const file = attempt(() => openSync(device, constants.O_WRONLY | constants.O_NOCTTY | constants.O_NONBLOCK));
	if (file === undefined) return;
	if (isatty(file)) attempt(() => writeSync(file, text));
	closeSync(file);
}

type Server = {socket: string; clients: Client[]; sessions: Map<string, string[]>};
type Audience = {servers: Server[]; viewers: Viewer[]};
type Queued = Live & {want: Want};

async function readServer(socket: string): Promise<Server> {
	const [clients, sessions] = await Promise.all([listClients(socket), listOwnPanes(socket)]);
	return {socket, clients, sessions};
}

function isShown(live: Live, {servers, viewers}: Audience): boolean {
	const {address} = live.run;
	if (address?.host === 'background') return viewers.some(({job}) => job === address.job);
	return servers.some(({socket, clients}) => clients.some(({pane}) => pane === findPane(live, socket)?.pane));
}

function showQueue({socket, sessions}: Server, queue: Queued[], remote: RemoteWant[], live: Live[]): Promise<void> {
	const own = queue.map(each => ({
		name: each.session.name,
		project: projectName(each),
		want: each.want,
		pane: findPane(each, socket)?.pane,
	}));
	// The key cannot lead to another machine, so for each reason those come last.
	const wanting = wants.flatMap(reason => [...own, ...remote].filter(({want}) => want === reason));
	const agents = live.flatMap(each => {
		const pane = findPane(each, socket)?.pane;
		return pane ? [{pane, project: projectName(each)}] : [];
	});
	return showWants(socket, sessions, wanting, agents);
}

/** The terminals that show a session in tmux, or a pane that the user has added beside one. */
function listAttached(servers: Server[], live: Live[]): Client[] {
	return servers.flatMap(({socket, clients}) =>
		clients.filter(
			({pane, sessionTable}) => sessionTable === keyTable || live.some(each => findPane(each, socket)?.pane === pane),
		),
	);
}

/** The background host has no status line that could say why a bell rang, so there it is always a notice. */
async function alert(newcomers: {name: string; want: Want}[], clients: Client[], viewers: Viewer[]): Promise<void> {
	const {notify} = readSettings();
	if (notify === 'off' || newcomers.length === 0) return;
	if (notify === 'bell') for (const {tty} of clients) writeToTerminal(tty, '\u0007');

	const [viewer] = viewers;
	const tty = viewer?.tty ?? (notify === 'desktop' ? clients[0]?.tty : undefined);
	if (tty === undefined) return;
	const terminal = {write: (text: string) => writeToTerminal(tty, text)};
	for (const {name, want} of newcomers) await notifyDesktop(describeWant(name, want), terminal, viewer?.isRemote);
}

async function updateStatusLines(attachedTo: Address | undefined) {
	const before = readAnnounced();
	const sockets = new Set(before?.sockets);
	if (attachedTo?.host === 'tmux') sockets.add(attachedTo.socket);
	const audience = {servers: await Promise.all([...sockets].map(readServer)), viewers: listViewers()};
	const live = listAllLive();

	// The user may have come to a session by tmux's own keys.
	const inSight = live.filter(
		each => (each.session.unread || each.session.nearlyFull || each.session.asks) && isShown(each, audience),
	);
	for (const {project, session} of inSight) markRead(project, session.id);
	const queue = queueUp(live.filter(each => !inSight.includes(each)));
	const remote = readRemoteWants().sort((one, other) => one.since - other.since);
	await Promise.all(audience.servers.map(server => showQueue(server, queue, remote, live)));

	const told = [
		...queue.map(each => ({want: each.want, record: readWantRecord(each), isNews: !isShown(each, audience)})),
		...remote.map(({store, session, name, want, since, isNews}) => {
			return {want, record: {store, session, name, occasion: `${want} ${since}`}, isNews};
		}),
	];
	// Those of other computers that share this file stay too.
	const inUse = [...sockets].filter(socket =>
		live.some(({run: {address}}) => address?.host === 'tmux' && address.socket === socket),
	);
	writeAnnounced({sockets: inUse, wants: told.map(({record}) => record)});

	const known = new Set(before?.wants.map(({session, occasion}) => `${session} ${occasion}`));
	const newcomers = told
		.filter(({record, isNews}) => isNews && !known.has(`${record.session} ${record.occasion}`))
		.map(({record, want}) => ({name: record.name, want}));
	return {newcomers, clients: listAttached(audience.servers, live), viewers: audience.viewers};
}

/** Whoever comes first announces a want, so each is announced once. An attach only shows what is there already. */
export async function announceWants(attachedTo?: Address): Promise<void> {
	const lock = join(stateHome(), 'locks', 'announced');
	const {newcomers, clients, viewers} = await withLock(lock, () => updateStatusLines(attachedTo));
	if (!attachedTo) await alert(newcomers, clients, viewers);
}
