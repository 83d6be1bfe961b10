// What is asked of a fork, at a shell, on the screen, by a tool or from another machine.

import * as z from 'zod/mini';
import {readAddress} from '../../model/find.js';
import {field, machineField, option, type Shell, sessionField, toggle, waitFields} from '../../operation.js';
import {findMachine, type Identity, thisMachine} from '../../store/machines.js';
import type {Project} from '../../store/project.js';
import {agentFlagFields} from '../sessions/agent-flags.js';

export const receiverFields = () => ({
	agent: option(
		'--agent <agent>',
		"the receiver's agent: claude (the default), codex, gemini or one from the settings",
	),
	machine: machineField('carry the work to the named machine, or to `here`, into a new branch and worktree'),
});

export const forkInput = z.object({
	source: sessionField(),
	goal: option('--goal <text>', 'what the next session is for'),
	task: option('--task <slug>', "the handoff's name (default: from the goal, else the branch)", {names: 'handoff'}),
	name: option('--name <name>', "the receiver's name (default: the task; with no goal, after the source)"),
	from: option('--from <file>', 'use this document where it lies, and run no scribe'),
	notes: option('--notes <text>', 'your own words, kept in the document as they are'),
	edit: toggle('--edit', 'edit the document before it is opened'),
	worktree: option('--worktree <branch>', "the receiver works in this branch's worktree, made if need be"),
	withChanges: toggle('--with-changes', "copy the source's uncommitted changes to that worktree"),
	...receiverFields(),
	accountOf: option('--account-of <session>', "the receiver runs on this session's account, not on its source's", {
		conflicts: 'machine',
	}),
	open: field(z.boolean(), {syntax: '--no-open', help: 'keep the handoff to open later'}),
	stopSource: toggle('--stop-source', 'stop the source after the receipt'),
	...agentFlagFields(),
	...waitFields(),
	noModel: toggle('--no-model', 'draft the document from the transcript and git alone'),
});

export type Fork = z.infer<typeof forkInput> & {
	/** The agent's flags, as it is given them. */
	args?: string[];
	/** These come from the machine that the command was typed on. With `to`, the receiver is that machine's to start. */
	id?: string;
	to?: Identity;
	byAgent?: boolean;
	/** Forkline makes it for a session that is full, whose own process is to receive it. */
	isInPlace?: boolean;
};

/** A fork that nothing can refuse any more. */
export type Started = {
	id: string;
	task: string;
	/** The step that is left to the caller, since it may need the terminal or the user's yes. */
	next?: 'edit' | 'open';
	/** Its id, or `any` for one that is still to come. */
	receiver?: string;
	/** Where another machine is involved, a worker takes the steps. */
	transfer?: {
		/** The same fork was asked for before, and it is that transfer which goes on. */
		isRepeat: boolean;
		/** Its scribe is still writing. */
		isWriting: boolean;
		/** The other machine will store it, and start nothing. */
		willBeHeld: boolean;
	};
};

/** The names of the machines of a source and of its receiver. Null is this one. */
export type Route = {from: string | null; to: string | null};

/** The machines of a source and of its receiver; no route if both are this one. With no `--machine`, the two are the same. */
export function findRoute(project: Project, address: string, machine?: string): {route?: Route; name: string} {
	const {machine: source, name} = readAddress(project, address);
	const from = source?.name ?? null;
	let to = from;
	if (machine !== undefined) to = machine === thisMachine ? null : findMachine(project, machine).name;
	return {route: from === null && to === null ? undefined : {from, to}, name};
}

export type ForkShell = Pick<Shell<unknown, unknown>, 'context' | 'print' | 'lendTerminal'>;
