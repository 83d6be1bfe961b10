import {readLastKnown} from '../api/ssh/last-known.js';
import {explain} from '../errors.js';
import {armAutoclear} from '../features/autoclear/clear.js';
import {reviewWritten} from '../features/handoffs/check.js';
import {getNote, putNote} from '../features/handoffs/notes.js';
import {sendMessage} from '../features/messages/send.js';
import {readAddress} from '../model/find.js';
import type {Sender} from '../model/messages/message.js';
import {readMachines} from '../store/machines.js';
import type {Project} from '../store/project.js';
import {findCaller} from '../tracker/caller.js';
import {refresh} from '../tracker/refresh.js';
import {listSessions} from '../tracker/views.js';
import {callingSession, modelSender, whoIsCalling} from '../tracker/who-is-calling.js';
import {findingLines} from '../wording/verdict.js';

/** Asked at each call: the server outlives a `/clear`, and only its parent's pid stays true. */
export async function identifyCaller() {
	const who = whoIsCalling();
	const project = who.project ?? findCaller(who.folder ?? process.cwd()).project;
	if (!who.session) await refresh(project, {force: true});
	const session = callingSession(project, who.session ? who : undefined);
	return {project, session, cwd: session?.cwd ?? process.cwd()};
}

export async function handoverPut(input: {text: string; notes?: string; clear?: boolean}): Promise<string> {
	const {project, session, cwd} = await identifyCaller();
	const {handoff, generation, sidecar} = await putNote(project, session, cwd, input);
	const findings = await reviewWritten(handoff.path, cwd);
	const clearing =
		input.clear &&
		(await armAutoclear(project, session).then(
			() => 'End your turn now. Forkline will clear this conversation, and the fresh one will go on from the note.',
			error => `The conversation will not be cleared: ${explain(error).message}.`,
		));
	return [
		`Saved revision ${generation} of "${handoff.task}" at ${handoff.path}`,
		...(sidecar.redactions > 0 ? [`Redactions: ${sidecar.redactions}`] : []),
		...sidecar.downgraded.map(({reason}) => `A Verified claim became Reported, since ${reason}.`),
		...findingLines(findings),
		clearing || `The user can go on from it with /clear, or with \`forkline open ${handoff.id}\`.`,
	].join('\n');
}

export async function handoverGet({task}: {task?: string}): Promise<string> {
	const {project, session, cwd} = await identifyCaller();
	const found = await getNote(project, session, cwd, task);
	if (!found) return 'There is no handover note for this session.';
	return `${found.context}\nRevision ${found.note.generation ?? 1}, at ${found.note.path}:\n\n${found.text}`;
}

/** No machine is asked, so each has the time that it was last known at. */
async function listRemoteSessions(project: Project) {
	const lists = readMachines(project).map(async machine => {
		const known = await readLastKnown(project, machine);
		const live = known?.overview.sessions.filter(({hidden, status}) => !hidden && status !== 'ended') ?? [];
		return live.map(({name, status}) => ({to: `${machine.name}:${name}`, status, lastKnownAt: known?.at}));
	});
	return (await Promise.all(lists)).flat();
}

export async function listProjectSessions(): Promise<string> {
	const {project, session} = await identifyCaller();
	await refresh(project);
	const shown = listSessions(project).filter(({hidden}) => !hidden);
	const newest = [
		...shown.filter(({status}) => status === 'ended').slice(-20),
		...shown.filter(({status}) => status !== 'ended'),
	];
	const afar = await listRemoteSessions(project);
	return JSON.stringify({
		onOtherMachines: afar.length > 0 ? afar : undefined,
		sessions: newest.map(({id, name, status, cwd, source}) => ({
			id,
			name,
			status,
			cwd,
			source,
			self: id === session?.id,
		})),
	});
}

async function sendAnywhere(project: Project, address: string, text: string, from: Sender) {
	const {machine, name: to} = readAddress(project, address);
	if (!machine) return sendMessage(project, to, text, from);
	const {withFarApi} = await import('../api/ssh/far-api.js');
	const {sendToMachine} = await import('../api/outbox/send.js');
	return (await withFarApi(machine, api => sendToMachine(project, api, {to, text, from}))).message;
}

export async function sendLine({to, text}: {to: string; text: string}): Promise<string> {
	const {project, session} = await identifyCaller();
	const {id, state} = await sendAnywhere(project, to, text, modelSender(session));
	return `Message ${id} is ${state}.${state === 'queued' ? ' It arrives when that session is idle.' : ''}`;
}
