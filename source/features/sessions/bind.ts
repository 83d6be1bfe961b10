import {basename} from 'node:path';
import type {HookInput} from '../../agents/claude/hooks.js';
import {takeEnvironmentOut} from '../../agents/claude/settings.js';
import {firstLine} from '../../model/handoffs/first-line.js';
import {changeJournal, type Fact, type Journal, readJournal, record} from '../../model/journal.js';
import {failQueued} from '../../model/messages/log.js';
import {type Address, addressSchema} from '../../model/sessions/facts.js';
import {freeName} from '../../model/sessions/names.js';
import {type RunStatus, runFile, writeRunStatus} from '../../model/sessions/run-status.js';
import {runOfPid, type Session, sessionOfConversation, sessionOfRun} from '../../model/sessions/session.js';
import {newId} from '../../system/ids.js';
import {findProcess, isAlive, isSameProcess, type Process} from '../../system/process.js';
import {surroundingSocket} from '../../system/terminal-environment.js';
import {terminalVariables} from '../../system/terminal-variables.js';
import {printable} from '../../text/printable.js';
import type {Caller} from '../../tracker/caller.js';

function ownAddress(): Address | undefined {
	const {CLAUDE_JOB_DIR: job, TMUX_PANE: pane} = process.env;
	const address = job ? {host: 'background', job: basename(job)} : {host: 'tmux', socket: surroundingSocket(), pane};
	return addressSchema.safeParse(address).data;
}

/** The session that a conversation is, or the fact that creates it. `holder` is the one that its run had so far. */
function placeOf(journal: Journal, holder: Session | undefined, input: HookInput): string | Fact {
	if (holder && !holder.run?.bound) return holder.id;
	if (holder?.conversations[0]?.id === input.session_id) return holder.id;
	const known = sessionOfConversation(journal, input.session_id);
	if (known && !(known.run?.process && isAlive(known.run.process))) return known.id;
	const via = input.source === 'clear' ? 'clear' : input.source === 'fork' ? 'branch' : undefined;
	const source = holder && via ? ({session: holder.id, via} as const) : undefined;
	const wanted = source && holder ? holder.name : printable(input.session_title || basename(input.cwd) || 'session');
	const name = freeName(journal, wanted);
	return {
		type: 'session.created',
		session: newId(),
		name,
		cwd: holder?.cwd ?? input.cwd,
		args: holder?.args ?? [],
		source,
	};
}

async function claimRun(journal: Journal, caller: Caller, process: Process) {
	const holder = sessionOfRun(journal, caller.run);
	const earlier = holder?.run?.bound ? holder.run.process : undefined;
	if (!earlier || isSameProcess(earlier, process)) {
		// A launch that was given up on may have started after all.
		const late = holder ? undefined : Object.values(journal.sessions).find(({ended}) => ended?.run === caller.run);
		return {run: caller.run, holder: holder ?? (late?.ended?.by === 'failure' ? late : undefined)};
	}
	if (isAlive(earlier)) return {run: runOfPid(process.pid), holder: sessionOfRun(journal, runOfPid(process.pid))};
	// The pid was used again, or Claude's supervisor restarted the run. What was queued was for the dead process.
	await failQueued(caller.project, caller.run);
	return {run: caller.run, holder: undefined};
}

/** Records which session the calling process holds now, and makes its live file anew. */
export async function bindConversation(caller: Caller, input: HookInput): Promise<RunStatus | undefined> {
	const {project} = caller;
	const process = findProcess(caller.pid);
	if (!process) return undefined;
	return changeJournal(project, async journal => {
		const {run, holder} = await claimRun(journal, caller, process);
		const place = placeOf(journal, holder, input);
		const id = typeof place === 'string' ? place : 'session' in place ? place.session : '';
		const conversation = {id: input.session_id, transcript: input.transcript_path};
		const bound: Fact = {
			type: 'run.bound',
			session: id,
			run,
			process,
			conversation,
			hooked: true,
			cwd: input.cwd,
			address: ownAddress(),
		};
		record(project, ...(typeof place === 'string' ? [bound] : [place, bound]));
		takeEnvironmentOut(runFile(project.store, run, 'settings'));
		const {sessions, handoffs} = readJournal(project);
		const handoff = handoffs[sessions[id]?.handoff ?? ''];
		return writeRunStatus(project.store, {
			v: 1,
			at: 0,
			run,
			session: id,
			conversation: conversation.id,
			process,
			status: 'idle',
			prompted: Boolean(sessions[id]?.prompted),
			nudged: sessions[id]?.nudged,
			// In background mode these would be those of whatever terminal started Claude's supervisor.
			terminal: ownAddress()?.host === 'background' ? {} : terminalVariables(),
			expects: handoff && !handoff.receipts[id] ? {handoff: handoff.id, line: firstLine(handoff)} : undefined,
		});
	});
}
