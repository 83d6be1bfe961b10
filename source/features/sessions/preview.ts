import {lastEvent} from '../../agents/claude/transcript.js';
import {savedConversation} from '../../agents/claude/transcript-files.js';
import {ForklineError} from '../../errors.js';
import {findCheckout} from '../../git/checkout.js';
import {branchPatch, uncommittedPatch} from '../../git/patches.js';
import {readStatus} from '../../git/snapshot.js';
import type {Session} from '../../model/sessions/session.js';
import {attempt, tryStat} from '../../system/files.js';
import {isAlive} from '../../system/process.js';
import {printableInColour, withoutColours} from '../../text/printable.js';
import {hostAt} from '../../tracker/choose-host.js';

/** The session's screen, without its runs of blank lines; nothing if it has none that a host can show. */
export async function captureScreen({run}: Session): Promise<string[] | undefined> {
	// A pane's id may be another's once its process is gone.
	if (!run?.address || !run.process || !isAlive(run.process)) return undefined;
	const lines = (await hostAt(run.address).preview(run.address)).split('\n').map(printableInColour);
	const isBlank = (index: number) => withoutColours(lines[index] ?? '').trim() === '';
	return lines.filter((_, index) => !isBlank(index) || !isBlank(index + 1));
}

export function readLastReply({conversations}: Session): string | undefined {
	const transcript = savedConversation(conversations)?.transcript;
	const event = transcript ? attempt(() => lastEvent(transcript, ({kind}) => kind === 'reply')) : undefined;
	return event?.kind === 'reply' ? event.text.slice(0, 400).replace(/\s+/g, ' ').trim() : undefined;
}

const worktreeOf = ({cwd}: Session) => (tryStat(cwd) ? findCheckout(cwd)?.top : undefined);

export async function countDirtyFiles(session: Session): Promise<number | undefined> {
	const top = worktreeOf(session);
	return top ? (await readStatus(top).catch(() => undefined))?.dirty.length : undefined;
}

/** The changes in a session's worktree, as lines of patches: those not committed, and with `committed` its branch's too. */
export async function readDiff(session: Session, committed: boolean) {
	const top = worktreeOf(session);
	const lines = top && (await uncommittedPatch(top).catch(() => undefined));
	if (top && lines) return {lines, branch: committed ? await branchPatch(top) : undefined};
	throw new ForklineError(
		'no-git',
		`"${session.name}" is not in a repository that git can read`,
		'run `forkline doctor`',
	);
}
