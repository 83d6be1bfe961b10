import type {OpenChecks} from '../checks/open-checks.js';
import type {ChangedFiles} from './changed-files.js';
import type {PlaceFacts} from './place.js';
import type {TranscriptSummary} from './transcript-summary.js';

/** What Forkline sees for itself when it writes a document. */
export type Facts = PlaceFacts & {
	conversation: TranscriptSummary;
	/** What to call the author of the replies. */
	speaker: string;
	files: ChangedFiles;
	openChecks: OpenChecks;
};
