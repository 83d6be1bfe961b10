// What a past conversation was about, on which branch, and how large it grew.
import type {PastConversation, Transcript, Transcripts} from '../../agents/transcript.js';
import {attempt} from '../../system/files.js';

const mostEvents = 400;

/** An assent, or a command, says nothing of the work. */
const saysLittle =
	/^\W*(?:\/|(?:y(?:es|ep|eah|up)|ok(?:ay)?|sure|go|continue|proceed|hi|hello|hey|thanks?|let.?s do (?:it|that|this))\b.{0,30}$)|^This session is being continued/is;

function findPlanTitle(plan: string): string | undefined {
	const title =
		/^#{1,3} +(.+)/m.exec(plan)?.[1] ??
		plan
			.replace(/^Implement the following plan:?/, '')
			.trim()
			.split('\n')[0];
	return title?.replace(/^(?:implementation )?plan\s*[:—–-]\s*/i, '');
}

/** The first of the user's prompts or plans that has a subject. */
function findSubject(transcript: Transcript): string | undefined {
	let seen = 0;
	for (const event of transcript.events()) {
		if (++seen > mostEvents) break;
		if (event.kind !== 'prompt' || event.bySubagent || event.takenBack) continue;
		if (event.form === 'plan') return findPlanTitle(event.text);
		if (!event.form && event.text.trim() && !saysLittle.test(event.text)) return event.text;
	}
	return undefined;
}

export function describePast(transcripts: Transcripts, {transcript: path, prompt}: PastConversation) {
	const transcript = transcripts.open(path);
	const {title, subject} = attempt(() => transcripts.readState(path)) ?? {};
	const usage = attempt(() => transcript.lastEvent(({kind}) => kind === 'usage'));
	const isPlain = !saysLittle.test(prompt) && !prompt.startsWith('Implement the following plan');
	const branch = usage?.where?.branch;
	return {
		subject: title ?? subject ?? (isPlain ? undefined : attempt(() => findSubject(transcript))) ?? prompt,
		branch: branch === 'HEAD' ? undefined : branch,
		size: usage?.kind === 'usage' ? {tokens: usage.tokens, window: usage.window} : undefined,
	};
}
