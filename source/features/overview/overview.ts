import * as z from 'zod/mini';
import {listAgentNames} from '../../agents/registry.js';
import {readBranch} from '../../git/checkout.js';
import type {listIncoming} from '../../model/handoffs/offers.js';
import {journalLog, journalPath} from '../../model/journal.js';
import {findWant} from '../../model/sessions/attention.js';
import {type Origin, operation} from '../../operation.js';
import * as safe from '../../remote/schemas.js';
import type {Project} from '../../store/project.js';
import {readSettings} from '../../store/settings.js';
import {findExecutable} from '../../system/executable.js';
import {tryStat} from '../../system/files.js';
import {readListingFailure} from '../../tracker/refresh.js';
import {
	type HandoffView,
	listHandoffs,
	listMessages,
	listSessions,
	type MessageView,
	type SessionView,
} from '../../tracker/views.js';
import {catchUp} from '../sessions/catch-up.js';
import {importPast} from '../sessions/import-past.js';
import {type WorkView, workView} from '../work/item.js';
import {itemOnBranch, readItems} from '../work/store.js';

/**
 * There is no link to a machine. The `cause` is null until a try has failed, and there is a `hint` if only the user can
 * mend it. `heardAt` is absent if the machine never answered.
 */
export type OutOfTouch = {machine: string; heardAt?: number; cause: string | null; hint?: string};

/** An item from another machine has this while all that is known of it is its last known state. */
export type MaybeStale = {outOfTouch?: OutOfTouch};

export type MachineView = MaybeStale & {name: string; installedAgents: string[]};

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
	/** What others have shared on this machine's remotes, and has not been taken here. */
	incoming?: ReturnType<typeof listIncoming>;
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
export function readOverview(
	{project, folder}: Pick<Origin, 'project' | 'folder'>,
	recentOnly: boolean,
): Omit<Overview, keyof Agents> {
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

const mostRows = 20_000;

/** Another machine's own other machines are not shown. */
export function overviewSchema() {
	const work = z.object({
		id: safe.line,
		goal: safe.text,
		ticket: safe.orNull(safe.line),
		phase: safe.line,
		branch: safe.orNull(safe.line),
		base: safe.orNull(safe.line),
		pr: safe.orNull(safe.amount),
		pending: safe.list(safe.line),
		phases: safe.list(
			z.object({name: safe.line, finishedAt: safe.orNull(safe.time), evidence: safe.orNull(safe.text)}),
		),
	});
	return safe.schemaOf<Omit<Overview, 'machines' | 'incoming'>>()(
		z.object({
			branch: safe.orNull(safe.line),
			sessions: safe.list(safe.session, mostRows),
			handoffs: safe.list(safe.handoff, mostRows),
			messages: safe.list(safe.message, mostRows),
			folders: safe.table(safe.line, z.object({branch: safe.orNull(safe.line), work: safe.orNull(work)}), mostRows),
			listingFailure: safe.orNull(safe.line),
			agents: safe.list(safe.line, 100),
			installedAgents: z._default(safe.list(safe.line, 100), []),
		}),
	);
}

/** How many of the newest sessions, handoffs and messages are sent, beside those that are still of concern. */
const newest = 200;

function keep<Item>(items: Item[], isOfConcern: (item: Item) => boolean, count = newest): Item[] {
	return items.filter((item, index) => index >= items.length - count || isOfConcern(item));
}

/** Leaves out what has long been over. The sources of a session that is kept stay, so that the tree has its shape. */
export function trimOverview(overview: Overview): Overview {
	const sources = new Map(overview.sessions.map(({id, source}) => [id, source?.session]));
	const current = keep(overview.sessions, session => session.status !== 'ended' || findWant(session) !== undefined);
	const ids = new Set(current.map(({id}) => id));
	// A set's loop also visits what is added to it.
	for (const id of ids) ids.add(sources.get(id) ?? id);
	const sessions = overview.sessions.filter(({id}) => ids.has(id));
	const received = new Set(sessions.map(({handoff}) => handoff));
	const folders = new Set(sessions.map(({cwd}) => cwd));
	return {
		...overview,
		sessions,
		handoffs: keep(
			overview.handoffs,
			({id, state, archived}) => received.has(id) || (state !== 'consumed' && !archived),
		),
		messages: keep(overview.messages, ({state}) => state === 'queued', 50),
		folders: Object.fromEntries(Object.entries(overview.folders).filter(([path]) => folders.has(path))),
	};
}

export const overview = operation({
	name: 'overview',
	summary: 'give all that the screen draws of a project, or only what is recent; first, if asked, do what `list` does',
	input: z.object({recentOnly: z.optional(z.boolean()), catchUp: z.optional(z.enum(['running', 'past']))}),
	output: overviewSchema,
	effect: 'reads',
	offeredTo: ['remote'],
	async run(context, {recentOnly = false, catchUp: extent}): Promise<Omit<Overview, 'machines' | 'incoming'>> {
		if (extent) await catchUp(context.project);
		if (extent === 'past') await importPast(context.project);
		const whole = {...readOverview(context, recentOnly), ...listAgents()};
		return recentOnly ? trimOverview(whole) : whole;
	},
});
