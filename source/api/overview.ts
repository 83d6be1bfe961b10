import {listAgentNames} from '../agents/registry.js';
import {type WorkView, workView} from '../features/work/item.js';
import {itemOnBranch, readItems} from '../features/work/store.js';
import {readBranch} from '../git/checkout.js';
import {journalLog, journalPath} from '../model/journal.js';
import type {Project} from '../store/project.js';
import {readSettings} from '../store/settings.js';
import {findExecutable} from '../system/executable.js';
import {tryStat} from '../system/files.js';
import {readListingFailure} from '../tracker/refresh.js';
import {
	type HandoffView,
	listHandoffs,
	listMessages,
	listSessions,
	type MessageView,
	type SessionView,
} from '../tracker/views.js';
import type {Place} from './operations/operation.js';

/**
 * There is no link to a machine. The `cause` is null until a try has failed, and there is a `hint` if only the user can
 * mend it. `heardAt` is absent if the machine never answered.
 */
export type OutOfTouch = {machine: string; heardAt?: number; cause: string | null; hint?: string};

/** An item from another machine has this while all that is known of it is its last known state. */
export type Afar = {outOfTouch?: OutOfTouch};

export type MachineView = Afar & {name: string; installedAgents: string[]};

/** All that the screen draws of a project. Each list has its oldest item first. */
export type Overview = {
	/** The branch of the folder that the project was opened in. */
	branch: string | null;
	sessions: SessionView[];
	handoffs: HandoffView[];
	/** Of a message that `isUnknown`, its machine has not said whether it arrived. */
	messages: (MessageView & {isUnknown?: boolean})[];
	/** The sessions' folders that still exist, by path. */
	folders: Record<string, {branch: string | null; work: WorkView | null}>;
	/** Why the running processes could not be listed. Sessions may then be missing, and a status may be old. */
	listingFailure: string | null;
	/** The agents that a session can be started in, the default first. */
	agents: string[];
	/** Those of them whose program was found. */
	installedAgents: string[];
	/** The other machines whose items have been joined to the lists. */
	machines?: MachineView[];
};

export type Agents = Pick<Overview, 'agents' | 'installedAgents'>;

/** An agent that the user has given a command line counts as installed. */
export function listAgents(): Agents {
	const agents = listAgentNames();
	const configured = readSettings().agents;
	return {agents, installedAgents: agents.filter(name => Object.hasOwn(configured, name) || findExecutable(name))};
}

function describeFolders(project: Project, sessions: SessionView[]): Overview['folders'] {
	const items = readItems(project);
	const folders: Overview['folders'] = {};
	for (const folder of new Set(sessions.map(({cwd}) => cwd))) {
		if (!tryStat(folder)) continue;
		const branch = readBranch(folder);
		const item = itemOnBranch(items, branch);
		folders[folder] = {branch: branch ?? null, work: item ? workView(item) : null};
	}
	return folders;
}

/** This starts no process and reads no document, so it can be called often. */
export function readOverview({project, folder}: Place, recentOnly: boolean): Omit<Overview, keyof Agents> {
	const path = journalPath(project);
	const {state: journal} = recentOnly ? journalLog.readRecent(path) : journalLog.read(path);
	const sessions = listSessions(project, journal);
	return {
		branch: readBranch(folder) ?? null,
		sessions,
		handoffs: listHandoffs(project, journal),
		messages: recentOnly ? [] : listMessages(project),
		folders: describeFolders(project, sessions),
		listingFailure: readListingFailure(project) ?? null,
	};
}
