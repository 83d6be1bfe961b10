import * as z from 'zod/mini';
import {findSavedConversation, getAgent, listLacks} from '../../agents/registry.js';
import {explain, ForklineError, usageError} from '../../errors.js';
import {Hint, hint, step} from '../../hints.js';
import {findSession} from '../../model/find.js';
import {firstLine} from '../../model/handoffs/first-line.js';
import {documentExists, getHandoff} from '../../model/handoffs/handoff.js';
import {changeJournal, type Journal, readJournal, record} from '../../model/journal.js';
import type {Session} from '../../model/sessions/session.js';
import {machineField, operation, option, toggle} from '../../operation.js';
import * as safe from '../../remote/schemas.js';
import {readMachines} from '../../store/machines.js';
import type {Project} from '../../store/project.js';
import {recoverReceipts} from '../../tracker/receipts.js';
import {settleRuns} from '../../tracker/runs.js';
import {type SessionView, sessionView, wasCutOff} from '../../tracker/views.js';
import {checkRestart} from './caller-powers.js';
import {transcriptGone} from './conversation.js';
import {readCurrentSession, readCurrentSettings} from './current-state.js';
import {launch, prepareLaunch, runStarted} from './launch.js';
import {adviseGoingTo, lookUpSession, refuseIfOnOtherComputer} from './look-up.js';
import {startLines} from './text.js';
import type {NotResumed} from './wait-for-start.js';
import {confirmResumed, confirmStart, type StartView, startSchema, startView} from './wait-for-start.js';

/** A receiver that ended before its first line arrived is given the line again. */
function findOwedLine(journal: Journal, session: Session): string | undefined {
	const handoff = getHandoff(journal, session.handoff);
	return handoff && !handoff.receipts[session.id] && documentExists(handoff) ? firstLine(handoff) : undefined;
}

export async function resumeSession(project: Project, query: string): Promise<Session> {
	await settleRuns(project);
	const found = await lookUpSession(project, query);
	if (!found.run) await readCurrentSettings(project, found.id);
	const {id, cwd, agent: agentName, handoff} = found.run ? found : await readCurrentSession(project, found.id);
	const agent = getAgent(agentName);
	if (listLacks(found).includes('resume')) {
		const flag = {'--agent': agent.name};
		const anew = handoff ? step('open', {handoff, ...flag}) : step('new', {...flag, '--machine': false});
		throw new ForklineError(
			'no-resume',
			agent.resumes
				? `no hook told Forkline which conversation "${found.name}" held, so it cannot be resumed`
				: `Forkline cannot resume ${agent.name}`,
			hint`use its own resume, or ${anew}`,
		);
	}
	await recoverReceipts(project, handoff);
	const host = await prepareLaunch(agent, cwd, findSession(readJournal(project), id));
	const start = await changeJournal(project, async journal => {
		const session = findSession(journal, id);
		refuseIfOnOtherComputer(session, 'it cannot be resumed here');
		if (session.run) throw new ForklineError('running', `"${session.name}" is running`, adviseGoingTo(session));
		const saved = await findSavedConversation(session);
		if (!saved && session.prompted) throw transcriptGone(journal, session);
		record(project, ...(await checkRestart(project, session)), runStarted(id));
		return {resume: saved?.id, prompt: findOwedLine(journal, session)};
	});
	return launch(project, host, id, start);
}

/** Resumes every session that was cut off. One that cannot be resumed does not hold up the others. */
async function resumeAll(project: Project) {
	await settleRuns(project);
	const resumed: Session[] = [];
	const failures: NotResumed[] = [];
	for (const {id} of Object.values(readJournal(project).sessions).filter(wasCutOff)) {
		try {
			resumed.push(await resumeSession(project, id));
		} catch (error) {
			const {message, advice} = explain(error);
			failures.push({session: id, message, hint: advice.parts});
		}
	}
	return {resumed, failures};
}

type Resumed =
	{session: SessionView; start: StartView} | {sessions: SessionView[]; starts: StartView[]; failures: NotResumed[]};

export const resume = operation({
	name: 'resume',
	summary: 'start an ended session again, with its flags',
	input: z.object({
		session: option('[session]', undefined, {names: 'session'}),
		all: toggle('--all', 'every session that a reboot or a dead host cut off'),
		machine: machineField('with --all, those of the named machine'),
	}),
	output: () =>
		z.union([
			z.object({session: safe.session, start: startSchema}),
			z.object({
				sessions: safe.list(safe.session),
				starts: safe.list(startSchema),
				failures: safe.list(z.object({session: safe.line, message: safe.text, hint: safe.failure.shape.hint})),
			}),
		]),
	effect: 'starts',
	offeredTo: ['shell', 'screen', 'remote'],
	async run({project, caller, remark}, {session, all = false}): Promise<Resumed> {
		if (all === (session !== undefined))
			throw usageError(
				'resume takes one session, or --all',
				hint`run ${step('list', {'--all-machines': false})} to see them`,
			);
		if (session !== undefined) {
			const start = await confirmStart(project, resumeSession(project, session));
			return {session: sessionView(project, start.session), start: startView(start)};
		}
		const {starts, failures} = await confirmResumed(project, await resumeAll(project));
		for (const {name} of caller.peer ? [] : readMachines(project))
			remark(`note: for the sessions on ${name}, run \`forkline resume --all --machine ${name}\``);
		return {
			sessions: starts.map(start => sessionView(project, start.session)),
			starts: starts.map(startView),
			failures,
		};
	},
	hasFailed: output => 'failures' in output && output.failures.length > 0,
	json: output =>
		'start' in output
			? output
			: {...output, failures: output.failures.map(each => ({...each, hint: String(new Hint(each.hint))}))},
	text(output, {machine}) {
		if ('start' in output) return startLines('Resumed', output.start, machine);
		const lines = [
			...output.starts.flatMap(start => startLines('Resumed', start, machine)),
			...output.failures.map(({message, hint}) => `Not resumed: ${message}; ${new Hint(hint)}`),
		];
		return lines.length > 0 ? lines : 'No session was cut off.';
	},
});
