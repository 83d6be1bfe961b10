import {watch} from 'node:fs';
import type {Agent, Asked, Dialog} from '../agents/agent.js';
import {noteSteps} from '../features/attention/steps.js';
import {tellAttached} from '../features/attention/tell.js';
import {readJournal} from '../model/journal.js';
import {recordAnswer} from '../model/requests/answer-facts.js';
import {
	dropDeadRequests,
	listOpenRequests,
	type OpenRequest,
	publishRequest,
	readLeftAnswer,
	readRequestView,
	requestsFolder,
	withdrawRequest,
} from '../model/requests/request.js';
import {isAnnounced} from '../model/sessions/announced.js';
import {changeRunStatus, type RunStatus, readRunStatus} from '../model/sessions/run-status.js';
import {localSessions} from '../model/sessions/session.js';
import {settleAttentionLater} from '../store/workers.js';
import {attempt} from '../system/files.js';
import {newId} from '../system/ids.js';
import {isAlive, thisProcess} from '../system/process.js';
import {waitUntil} from '../system/wait.js';
import {hasHidden, reveal} from '../text/printable.js';
import {type Caller, findCaller} from '../tracker/caller.js';

/** Announces the dialog, and notes what it asks. `answered` settles when this hook has no more to wait for. */
export async function followDialog({project, pid}: Caller, answered: Promise<unknown>): Promise<void> {
	const session = localSessions(readJournal(project)).find(({run}) => run?.process?.pid === pid);
	if (!session) return;
	let isOver = false;
	void answered.finally(() => (isOver = true)).catch(() => undefined);
	// The agent may end this hook by a signal when its dialog is answered there.
	process.on('exit', () => {
		if (isAnnounced(session.id)) settleAttentionLater(project, session.id);
	});
	await tellAttached();
	await waitUntil(() => isOver || readRequestView(project, session), 3000);
	if (!isOver) await noteSteps(project);
}

const longestSummary = 300;

/** In milliseconds: how long an agent may take to show a dialog or to save its call, and the rest between two looks. */
const agentAllowance = 2000;
const lookInterval = 500;

/** A cut falls between words where it can, since half of a secret would not be known for one. */
function summarise(gist: string): string {
	if (gist.length <= longestSummary) return reveal(gist);
	return `${reveal(gist.slice(0, longestSummary).replace(/\s\S*$/, ''))}…`;
}

const makeRequest = ({tool, gist, questions}: Asked, status: RunStatus): OpenRequest => ({
	v: 1,
	at: Date.now(),
	id: newId(),
	session: status.session,
	asker: status.process,
	hook: thisProcess(),
	tool,
	summary: summarise(gist),
	isSummaryWhole: gist.length <= longestSummary && !hasHidden(gist),
	questions,
});

/** A prompt that is queued behind a dialog reports that the session works, though it still waits. */
function keepWaiting(store: string, {run, waitingFor}: RunStatus): void {
	const status = readRunStatus(store, run);
	if (status?.status === 'working') changeRunStatus(store, status, {status: 'waiting', waitingFor});
}

/** Resolves with nothing once the dialog is over. An answer wakes it at once. */
async function waitForAnswer(store: string, status: RunStatus, request: OpenRequest, dialog: Dialog) {
	let wake = () => {};
	const timer = setInterval(() => wake(), lookInterval);
	const watcher = attempt(() => watch(requestsFolder(store), () => wake()).on('error', () => undefined));
	try {
		while (isAlive(request.asker) && !dialog.isOver()) {
			const answer = readLeftAnswer(store, request);
			if (answer) return answer;
			attempt(() => keepWaiting(store, status));
			await new Promise<void>(resolve => {
				wake = resolve;
			});
		}
		return undefined;
	} finally {
		clearInterval(timer);
		watcher?.close();
	}
}

/** This comes before the agent hears the answer, so that it cannot overwrite what the next hook reports. */
function reportWorking(store: string, {run, session}: RunStatus): void {
	const status = readRunStatus(store, run);
	if (status?.status !== 'waiting' || listOpenRequests(store, session).length > 0) return;
	changeRunStatus(store, status, {status: 'working'});
}

/** Keeps a request open for an answer from Forkline, and prints the answer if one comes. */
export async function awaitAnswer({project, pid, status: known}: Caller, agent: Agent, input: string): Promise<void> {
	const {store} = project;
	// The report may only just have tied this process to a session.
	const status = (known && readRunStatus(store, known.run)) ?? findCaller(project.root, pid).status;
	const asked = (await agent.requests?.())?.decode(input);
	if (status?.process.pid !== pid || !asked) return;
	const dialog = asked.findDialog(pid);
	if (!dialog || !(await waitUntil(dialog.isShown, agentAllowance))) return;

	const request = makeRequest(asked, status);
	const withdraw = () => attempt(() => withdrawRequest(store, request));
	process.on('exit', withdraw);
	for (const name of ['SIGTERM', 'SIGHUP', 'SIGINT']) process.on(name, () => process.exit());
	publishRequest(store, request, input);
	dropDeadRequests(store);

	const answer = await waitForAnswer(store, status, request, dialog);
	if (!answer) return;
	await waitUntil(() => dialog.findPlace().calls.length > 0 || dialog.isOver(), agentAllowance);
	if (dialog.isOver()) return;
	recordAnswer(store, {type: 'answer.sent', request: request.id, place: dialog.findPlace()});
	withdraw();
	attempt(() => reportWorking(store, status));
	// A plan can be longer than a pipe holds, which one plain write would cut short.
	await new Promise(resolve => process.stdout.on('error', resolve).write(asked.encode(answer), resolve));
}
