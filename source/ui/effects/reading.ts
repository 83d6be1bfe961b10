import type {ProjectApi} from '../../api/project-api.js';
import {openDiff} from '../state/diff.js';
import type {ReadingIntent} from '../state/intents/reading.js';
import {type Intent, type StatePatch, say} from '../state/state.js';

export const isReadingIntent = (intent: Intent): intent is ReadingIntent => intent.type === 'diff';

/** Shows a session's changes, and gives the detail pane the count of dirty files that was seen with them. */
export async function performReading(api: ProjectApi, {session}: ReadingIntent): Promise<StatePatch> {
	const [changes, screen, lastReply] = await Promise.all([
		api.call('readDiff', {session}),
		api.call('captureScreen', {session}).catch(() => null),
		api.call('readLastReply', {session}).catch(() => null),
	]);
	const preview = {session, screen, lastReply, dirty: changes.dirty};
	if (changes.uncommitted.length === 0 && !changes.branch) return {preview, ...say('No changes')};
	return {preview, mode: openDiff(changes, Date.now())};
}
