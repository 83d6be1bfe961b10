import {pick} from '../support/day-story.js';
import {sampleDocument, scribeMark} from '../support/script.js';

/**
 * Plays the main job on a real screen, and calls `show(caption, {still, reply})` at each step that is worth a look.
 * A step that docs/start.md shows has a `still`, which is the name of its picture.
 * `reply` is what Claude has just answered.
 */
export async function tour(app, screen, show) {
	await screen.sees('Press n');
	await show('An empty project');
	await startSession(app, screen, show);
	await forkSession(app, screen, show);
	await sendMessage(app, screen, show);
	await archiveHandoff(screen, show);
	await answerRequest(app, screen, show);
}

async function startSession(app, screen, show) {
	app.model.on('Plan refunds', {text: 'Amounts will be whole cents, because floats drifted.'});
	await screen.type('nPlan refunds for the cart.\tcheckout\r');
	await app.model.received('Plan refunds');
	await screen.sees(/checkout +done/);
	await show('n starts a session', {still: 'first-session', reply: 'Amounts will be whole cents'});
}

async function forkSession(app, screen, show) {
	const answer = app.model.hold(scribeMark);
	await screen.type('fadd refunds');
	await screen.sees('add refunds');
	await show('f asks what the next session is for', {still: 'fork-form'});
	await screen.type('\r');
	await screen.sees('writing handoff');
	await show('A read-only copy of the conversation writes the handoff');
	answer({text: sampleDocument});
	await app.model.received(request => request.result?.includes('floats drifted'));
	await screen.sees(/add-refunds +done/, /Handoff +delivered/);
	await show('The handoff is delivered, and the new session has read it', {
		still: 'first-fork',
		reply: 'I have read the handoff',
	});
}

async function sendMessage(app, screen, show) {
	app.model.on('Partial refunds are in scope', {text: 'I will cover partial refunds too.'});
	await screen.type('mPartial refunds are in scope.\r');
	await screen.sees(': delivered');
	await app.model.received('Partial refunds are in scope');
	await screen.sees(/add-refunds +done +I will cover/);
	await show('A message counts as delivered only once the session has it', {
		still: 'message',
		reply: 'I will cover partial refunds',
	});
}

async function archiveHandoff(screen, show) {
	await screen.type('a');
	await screen.sees('delivered, archived');
	await show('The handoff is archived, and its document stays', {still: 'archive'});
}

async function answerRequest(app, screen, show) {
	app.model.on('Round the tax', {status: 400, error: 'Credit balance too low'});
	await screen.type('nRound the tax.\ttax\r');
	await screen.sees(/tax +failed/, 'tax failed');
	const tidy = {tool: 'Bash', input: {command: 'mkdir -p docs/old', description: 'Make a folder for old pages'}};
	app.model.on('Tidy the docs', tidy, {text: 'Shall I move the old pages there?'});
	await screen.type('nTidy the docs.\tdocs\t--permission-mode manual\r');
	await screen.sees(/docs +needs you/, 'c answer', 'Started docs');
	await show('Each row says what its session asks or last said; w goes to whoever wants you', {still: 'attention'});
	await screen.type('c');
	await screen.sees('1-9 pick');
	await show('c shows the whole request');
	await pick(screen, 1);
	await screen.sees('Answered docs', /docs +asked you/);
	await show('The answer went through a hook, with no key typed into Claude', {reply: 'Shall I move'});
}
