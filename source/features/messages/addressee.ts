import {getAgent, isWatched, takesMessages} from '../../agents/registry.js';
import {ForklineError} from '../../errors.js';
import {readSession} from '../../model/find.js';
import {readRunStatus} from '../../model/sessions/run-status.js';
import type {Session} from '../../model/sessions/session.js';
import type {Project} from '../../store/project.js';
import {correctStatus} from '../../tracker/correct-status.js';
import {explainMove} from '../../tracker/courier.js';
import {currentActivity} from '../../tracker/runs.js';
import {adviseGoingTo, lookUpLive, requireHooks, requireRun} from '../sessions/look-up.js';

const otherWay = 'attach, and say it there';

async function refuseUnwatched({name, agent, account}: Session): Promise<never> {
	const silence = (await getAgent(agent).launcher()).explainSilence?.(account);
	const hint = silence ? `${otherWay}; for later sessions, ${silence.hint}` : otherWay;
	throw new ForklineError('no-messages', `"${name}" runs without Forkline's hooks, so it cannot take a message`, hint);
}

async function refuseUnhooked(session: Session): Promise<never> {
	const isSetUp = await (await getAgent(session.agent).installer?.())?.installedBuild?.();
	const later = isSetUp
		? 'it gets the plugin when it is next started'
		: '`forkline setup` gives later sessions the plugin';
	throw new ForklineError(
		'elsewhere',
		`"${session.name}" was started outside Forkline and without its plugin, so it has no doorbell for messages`,
		`${adviseGoingTo(session)}, and say it there; ${later}`,
	);
}

/** Why a session that runs cannot take a message now. */
function findObstacle(project: Project, session: Session): string | undefined {
	const {title, takesMessagesAtTurnEnd, queue} = getAgent(session.agent);
	// A dialog that is open between turns leads to no turn's end.
	const reported = session.run && readRunStatus(project.store, session.run.id);
	if (reported?.status !== 'idle' && currentActivity(project, session).status !== 'idle') return undefined;
	if (takesMessagesAtTurnEnd) return `"${session.name}" is idle, and an idle ${title} cannot be woken`;
	if (queue && session.conversations.length === 0) return `${title} takes messages only after its first prompt`;
	return undefined;
}

/** The session that a message for `query` goes to, and its run. Throws if it can take none. */
export async function findAddressee(project: Project, query: string) {
	const found = await lookUpLive(project, query);
	if (!takesMessages(getAgent(found.agent))) {
		throw new ForklineError(
			'no-messages',
			`messages are not available for ${found.agent}: it has no doorbell, and Forkline never types them`,
			otherWay,
		);
	}
	await correctStatus(project, found);
	const session = readSession(project, found.id);
	const run = requireRun(session, 'it cannot take a message', ', then send it again');
	await requireHooks(session);
	if (run.bound && !run.hooked) await refuseUnhooked(session);
	if (!isWatched(session)) await refuseUnwatched(session);
	const obstacle = findObstacle(project, session) ?? (await explainMove(project, session, run.id));
	if (obstacle) throw new ForklineError('no-messages', obstacle, `${otherWay}; Forkline never types a message`);
	return {session, run};
}
