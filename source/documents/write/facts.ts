import type {Transcript} from '../../agents/transcript.js';
import {findTopFolder} from '../../git/checkout.js';
import {type Snapshot, tryTakeSnapshot} from '../../git/snapshot.js';
import {databaseTarget} from '../database.js';
import {summarizeTranscript, type TranscriptSummary} from './transcript-summary.js';

/** What Forkline sees for itself when it writes a document. */
export type Facts = {
	/** The top of the worktree, or the folder itself outside git. */
	top: string;
	conversation: TranscriptSummary;
	/** What to call the author of the replies. */
	speaker: string;
	/** Absent outside git, and when git failed. */
	snapshot?: Snapshot;
	/** Why git could not be asked. */
	gitFailure?: string;
	database: string | null;
};

/** The runs of the `claimedCommands` are kept, however long the conversation. */
export async function gatherFacts(
	cwd: string,
	transcript: Transcript | undefined,
	claimedCommands: ReadonlySet<string>,
): Promise<Facts> {
	const top = findTopFolder(cwd);
	const conversation = summarizeTranscript(transcript, claimedCommands);
	const taken = await tryTakeSnapshot(cwd);
	const fromGit = taken.ok ? {snapshot: taken.value} : {gitFailure: taken.reason};
	return {top, conversation, speaker: transcript?.speaker ?? 'The agent', ...fromGit, database: databaseTarget(top)};
}
