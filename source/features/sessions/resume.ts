import {findSavedConversation, getAgent, listLacks} from '../../agents/registry.js';
import {explain, ForklineError} from '../../errors.js';
import {findSession} from '../../model/find.js';
import {firstLine} from '../../model/handoffs/first-line.js';
import {documentExists, getHandoff} from '../../model/handoffs/handoff.js';
import {changeJournal, type Journal, readJournal, record} from '../../model/journal.js';
import type {Session} from '../../model/sessions/session.js';
import type {Project} from '../../store/project.js';
import {recoverReceipts} from '../../tracker/receipts.js';
import {settleRuns} from '../../tracker/runs.js';
import {wasCutOff} from '../../tracker/views.js';
import {checkRestart} from './caller-powers.js';
import {transcriptGone} from './conversation.js';
import {readCurrentSession, readCurrentSettings} from './current-state.js';
import {launch, prepareLaunch, runStarted} from './launch.js';
import {adviseGoingTo, lookUpSession, refuseIfOnOtherComputer} from './look-up.js';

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
		const anew = handoff ? `open ${handoff}` : 'new';
		throw new ForklineError(
			'no-resume',
			agent.resumes
				? `no hook told Forkline which conversation "${found.name}" held, so it cannot be resumed`
				: `Forkline cannot resume ${agent.name}`,
			`use its own resume, or \`forkline ${anew} --agent ${agent.name}\``,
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
export async function resumeAll(project: Project) {
	await settleRuns(project);
	const resumed: Session[] = [];
	const failures: {session: string; message: string; hint: string}[] = [];
	for (const {id} of Object.values(readJournal(project).sessions).filter(wasCutOff)) {
		try {
			resumed.push(await resumeSession(project, id));
		} catch (error) {
			const {message, hint} = explain(error);
			failures.push({session: id, message, hint});
		}
	}
	return {resumed, failures};
}
