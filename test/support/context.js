import {expect} from 'vitest';
import {eventually} from './eventually.js';
import {scriptTheJob} from './script.js';

export const rule = 'Keep the v1 API working.';

/** This model has a window of 200,000 tokens, and compacts at 167,000. */
export const smallWindow = ['--model', 'claude-opus-4-6'];

export const isSummaryRequest = ({last}) => last.includes('detailed summary');

export const occurrences = (text, part) => text.split(part).length - 1;

/**
 * Summaries that keep nothing. A request that holds restored words, and that of a scribe, would set off the replies
 * to earlier prompts, so call this after each `model.on`.
 */
export function scriptForgetting(model) {
	scriptTheJob(model);
	model.rule(request => isSummaryRequest(request) && {text: '<summary>Nothing.</summary>'});
}

let serial = 0;

/** Has a session take a turn that gets these replies, the last of them with this many tokens. Returns its cue. */
export async function fillTurn(app, session, tokens, text = 'That is done.') {
	const cue = `Step ${++serial} now.`;
	let isAnswered = false;
	app.model.rule(({last}) => {
		if (isAnswered || !last.includes(cue)) return undefined;
		isAnswered = true;
		return {text, tokens};
	});
	await app.json('send', session, cue, '--wait');
	return cue;
}

/** The row that a session has handed off to in its own process, once that has had its first turn. */
export const waitForSuccessor = (app, id) =>
	eventually(
		async () =>
			(await app.sessions()).find(
				({source, status, activity}) =>
					source?.session === id && status === 'idle' && activity === 'I have read the handoff.',
			),
		async () => `a successor in ${JSON.stringify([await app.sessions(), await app.handoffs()])}`,
	);

/** Waits until a session's row has these fields. */
export const rowBecomes = (app, id, fields) =>
	eventually(async () => expect(await app.session(id)).toMatchObject(fields) ?? true);
