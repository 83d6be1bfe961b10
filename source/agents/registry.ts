import {usageError} from '../errors.js';
import type {Account, Conversation} from '../model/sessions/facts.js';
import type {Session} from '../model/sessions/session.js';
import {installRuntime} from '../store/runtime.js';
import {readSettings} from '../store/settings.js';
import type {Agent} from './agent.js';
import {claude} from './claude/agent.js';
import {codex} from './codex/agent.js';
import {customAgent} from './custom.js';
import {gemini} from './gemini/agent.js';
import {decode} from './receipt-hook.js';
import type {Transcript} from './transcript.js';

/** To add an agent, give it a folder beside these, and add it here. */
export const builtInAgents: readonly Agent[] = [claude, codex, gemini];

/** The agent of a session for which none is named. */
export const defaultAgent = claude;

/** The agent that a stored name stands for. Any name that is not built in is from the `agents` setting. */
export const getAgent = (name: string = defaultAgent.name): Agent =>
	builtInAgents.find(agent => agent.name === name) ?? customAgent(name);

/** The name as it is stored. Records leave out the default agent, as they did before there were others. */
export const storedName = (agent: Agent) => (agent === defaultAgent ? undefined : agent.name);

export const listAgentNames = () => [
	...new Set([...builtInAgents.map(agent => agent.name), ...Object.keys(readSettings().agents)]),
];

/** The agent that a user has named. */
export function chooseAgent(name: string | undefined): Agent {
	if (name === undefined || listAgentNames().includes(name)) return getAgent(name);
	throw usageError(
		`there is no agent "${name}"`,
		`use ${listAgentNames().join(', ')}, or add one to the \`agents\` setting`,
	);
}

/** Whether Forkline is told the session's status, or was in its last run. Else it knows only whether the process runs. */
export function isWatched({agent: name, run, ended}: Session): boolean {
	const agent = getAgent(name);
	const last = run ?? ended;
	if (agent.processes || last?.hooked) return true;
	// Only a launch that has been placed in its host has said whether its hooks report.
	return last?.address ? last.reports === true : agent.reportsStatus === true;
}

export const takesMessages = ({doorbell, queue, takesMessagesAtTurnEnd}: Agent) =>
	Boolean(doorbell || queue || takesMessagesAtTurnEnd);

/** What Forkline cannot do with a session, for the screen and for `--json`. */
export function listLacks(session: Session) {
	const agent = getAgent(session.agent);
	const status = isWatched(session);
	// Only a hook says which conversation a launched session holds.
	const isKnown = status || session.conversations.length > 0;
	const abilities = {
		status,
		messages: status && takesMessages(agent),
		resume: isKnown && agent.resumes,
		transcript: isKnown && agent.transcripts,
		scribe: isKnown && agent.scribe,
	};
	return (Object.keys(abilities) as (keyof typeof abilities)[]).filter(name => !abilities[name]);
}

export type SavedConversation = {id: string; transcript: Transcript};

type Conversing = {agent?: string; account?: Account; conversations: readonly Conversation[]};

/** The newest of a session's conversations that its agent still has on disk, and that Forkline can read. */
export async function findSavedConversation(session: Conversing | undefined): Promise<SavedConversation | undefined> {
	if (!session) return undefined;
	const transcripts = await getAgent(session.agent).transcripts?.();
	if (!transcripts) return undefined;
	for (const conversation of session.conversations) {
		const path = transcripts.find(conversation, session.account);
		if (path) return {id: conversation.id, transcript: transcripts.open(path)};
	}
	return undefined;
}

/** A transcript that is known by its path; nothing if Forkline cannot read that agent's. */
export async function openTranscript(path: string, agent?: string): Promise<Transcript | undefined> {
	return (await getAgent(agent).transcripts?.())?.open(path);
}

/** The input of a hook that reports prompts alone. It has the same form in every agent. */
export const decodeReceipt = async (input: string) => decode(input);

/** Makes the copy of this build that sessions call back into, with each agent's files in it. It is safe to repeat. */
export async function installSessionRuntime(): Promise<void> {
	const writers = await Promise.all(builtInAgents.flatMap(agent => agent.runtimeFiles?.() ?? []));
	installRuntime(folder => {
		for (const writer of writers) writer.writeInto(folder);
	});
}
