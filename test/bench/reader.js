// The reader on a conversation of 50 MB, against one of 50 kB.
import {randomUUID} from 'node:crypto';
import {appendFileSync} from 'node:fs';
import {join} from 'node:path';
import {setTimeout} from 'node:timers/promises';
import {storeOf} from '../support/files.js';
import {transcript} from '../support/transcripts.js';
import {growTranscript} from './large-transcript.js';
import {inTurn, timed} from './measure.js';
import {onTerminal} from './pty.js';
import {printRow} from './report.js';
import {screenCommand} from './samplers.js';

const lastWords = 'These are the last words.';

/** Adds an ended session with a transcript of about this size. */
function addSession(app, name, megabytes) {
	const conversation = {id: randomUUID(), transcript: app.write(join(app.root, `${name}.jsonl`), '')};
	growTranscript(conversation.transcript, megabytes, {sessionId: conversation.id, cwd: app.project});
	appendFileSync(conversation.transcript, transcript().reply(lastWords).text());
	const session = name.padEnd(8, '0');
	const facts = [{type: 'session.created', name, cwd: app.project, args: [], conversation}, {type: 'session.prompted'}];
	for (const fact of facts)
		appendFileSync(
			join(storeOf(app), 'journal.jsonl'),
			`${JSON.stringify({v: 1, at: Date.now(), session, ...fact})}\n`,
		);
}

/** Milliseconds from `t` to the conversation's last words, in a screen that has read nothing yet. */
const sampleReading = (app, name) => async () => {
	const terminal = onTerminal(app, screenCommand(app));
	await terminal.shows(name);
	terminal.type(`/${name}\r`);
	// The detail pane has the last reply too, so only the reader's own footer with it counts.
	await terminal.shows(lastWords);
	await setTimeout(500);
	const time = await timed(async () => {
		terminal.type('t');
		await terminal.shows('] turn');
		await terminal.shows(lastWords);
	});
	await terminal.close();
	return time;
};

export const readerTargets = {
	async reader(app) {
		await app.json('work', 'start', 'Make the store');
		addSession(app, 'large', 50);
		addSession(app, 'small', 0.05);
		const times = await inTurn(9, sampleReading(app, 'large'), sampleReading(app, 'small'));
		printRow('Opening a 50 MB conversation in the reader', times, {against: '50 kB', atMost: 2});
	},
};
