// Which branch a conversation was on. Its folder may have been switched to another since, or deleted.
import {findSavedConversation} from '../../agents/registry.js';
import type {Transcript, TranscriptEvent} from '../../agents/transcript.js';
import {tryGit} from '../../documents/try-git.js';
import {findBranchTip} from '../../git/branches.js';
import {readBranch} from '../../git/checkout.js';
import {isAncestor} from '../../git/history.js';
import {branchLeftBy, followRenames, type HeadMove, listHeadMoves} from '../../git/reflog.js';
import {findLostFolder} from '../../git/worktrees.js';
import {readJournal} from '../../model/journal.js';
import {takenAt} from '../../model/line-of-work.js';
import {readRunStatus} from '../../model/sessions/run-status.js';
import type {Session} from '../../model/sessions/session.js';
import type {Project} from '../../store/project.js';

function findBranchInTranscript(cwd: string, transcript?: Transcript): string | undefined {
	// An agent writes `HEAD` where it sees no branch, as it does once its folder is gone.
	const namesBranch = ({where}: TranscriptEvent) =>
		Boolean(where?.branch) && where?.branch !== 'HEAD' && `${where?.cwd}/`.startsWith(`${cwd}/`);
	return transcript?.lastEvent(namesBranch)?.where?.branch;
}

function findBranchInJournal(project: Project, {cwd}: Session): string | undefined {
	const branches = Object.values(readJournal(project).handoffs).flatMap(handoff => {
		if (handoff.cwd === cwd) return handoff.branch ?? [];
		return handoff.plan.cwd === cwd ? (handoff.plan.madeBranch ?? []) : [];
	});
	return branches.at(-1);
}

/** When a conversation went on, the branch that was last written down for it, and when it last ran git or gh. */
type Span = {start: number; end: number; branch?: string; ranGitAt?: number};

function readSpan(cwd: string, transcript: Transcript): Span | undefined {
	const end = transcript.lastEvent(({at, kind}) => at > 0 && ['reply', 'call', 'result', 'command'].includes(kind))?.at;
	if (!end) return undefined;
	const ranGitAt = transcript.lastEvent(event => event.kind === 'command' && /\b(git|gh)\b/.test(event.command))?.at;
	let start = end;
	for (const {at} of transcript.events()) {
		start = at || end;
		if (at > 0) break;
	}
	return {start, end, branch: findBranchInTranscript(cwd, transcript), ranGitAt};
}

/** With no transcript, it is known by its last handoff, unless it has had a prompt since. */
function recallSpan(project: Project, session: Session): Span | undefined {
	const promptedAt = session.turn?.promptedAt ?? 0;
	const last = Object.values(readJournal(project).handoffs).findLast(
		each => each.source === session.id && each.generation,
	);
	if (last?.branch && takenAt(last) >= promptedAt)
		return {start: takenAt(last), end: takenAt(last), branch: last.branch};
	const end = Math.max(promptedAt, session.changedAt);
	return session.run ? undefined : {start: session.createdAt, end};
}

/** Codex writes down only the branch that it started on, and Gemini none, so the reflog has the last word. */
function chooseBranch({start, end, branch, ranGitAt = 0}: Span, moves: HeadMove[], present?: string) {
	const lastSecond = Math.floor(end / 1000);
	// The reflog cannot order what happened within one second.
	const firstLater = ranGitAt >= lastSecond * 1000 ? lastSecond + 1 : lastSecond;
	const switches = moves.filter(move => branchLeftBy(move) !== undefined);
	const hasSwitched = switches.some(({second}) => second >= Math.floor(start / 1000) && second < firstLater);
	const next = switches.find(({second}) => second >= firstLater);
	const byReflog = next ? branchLeftBy(next) : present;
	const found = hasSwitched ? byReflog : (branch ?? byReflog);
	const since = moves.filter(({second}) => second >= Math.floor(start / 1000));
	return found ? followRenames(found, since) : present;
}

async function findBranchOfSpan(cwd: string, span: Span | undefined): Promise<string | undefined> {
	if (!span) return readBranch(cwd);
	const moves = await tryGit(() => listHeadMoves(cwd));
	return chooseBranch(span, moves.ok ? moves.value : [], readBranch(cwd));
}

/** The branch of a conversation that is known only by its transcript, if it was held in this folder. */
export async function findTranscriptBranch(cwd: string, transcript: Transcript): Promise<string | undefined> {
	const span = readSpan(cwd, transcript);
	return span?.branch && findBranchOfSpan(cwd, span);
}

async function isInHead(cwd: string, branch: string): Promise<boolean> {
	const found = await tryGit(async () => {
		const tip = await findBranchTip(cwd, branch);
		return tip && isAncestor(cwd, tip, 'HEAD');
	});
	return found.ok && found.value === true;
}

export async function findLastBranch(project: Project, session: Session): Promise<string | undefined> {
	const {cwd} = session;
	const lost = findLostFolder(project.root, cwd);
	if (lost?.record) return lost.branch ?? undefined;
	const transcript = (await findSavedConversation(session))?.transcript;
	if (lost) return findBranchInTranscript(cwd, transcript) ?? findBranchInJournal(project, session);
	// A command that is still running may have switched the branch itself.
	if (session.run && readRunStatus(project.store, session.run.id)?.status === 'working') return readBranch(cwd);
	const own = await findBranchOfSpan(cwd, transcript ? readSpan(cwd, transcript) : recallSpan(project, session));
	const present = readBranch(cwd);
	// A live session goes with its folder where no commit is left behind, as after `git switch -c`.
	return session.run && own && own !== present && (await isInHead(cwd, own)) ? present : own;
}
