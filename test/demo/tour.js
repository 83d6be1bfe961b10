import {sampleDocument, scribeMark} from '../support/script.js';

/**
 * Plays the main job on a real screen, and calls `show(caption, {still, reply})` at each step that is worth a look.
 * A step that docs/walkthrough.md shows has a `still`, which is the name of its picture.
 * `reply` is what Claude has just answered.
 */
export async function tour(app, screen, show) {
	await screen.sees('Press n');
	await show('An empty project');
	await startSession(app, screen, show);
	await forkSession(app, screen, show);
	await sendMessage(app, screen, show);
	await archiveHandoff(screen, show);
	await reachPermissionDialog(app, screen, show);
}

async function startSession(app, screen, show) {
	app.model.on('Plan refunds', {text: 'Amounts will be whole cents, because floats drifted.'});
	await screen.type('ncheckout\tPlan refunds for the cart.\r');
	await app.model.received('Plan refunds');
	await screen.sees(/checkout +idle/);
	await show('n starts a session', {still: 'first-session', reply: 'Amounts will be whole cents'});
}

async function forkSession(app, screen, show) {
	const answer = app.model.hold(scribeMark);
	await screen.type('fadd refunds');
	await screen.sees('add refunds');
	await show('f asks what the next session is for', {still: 'fork-form'});
	await screen.type('\r');
	await screen.sees('scribe writing');
	await show('A read-only copy of the conversation writes the handoff');
	answer({text: sampleDocument});
	await app.model.received(request => request.result?.includes('floats drifted'));
	await screen.sees(/add-refunds +idle .*consumed/);
	await show('The receiver has its first line, and has read the document', {
		still: 'first-fork',
		reply: 'I have read the handoff',
	});
}

async function sendMessage(app, screen, show) {
	app.model.on('Partial refunds are in scope', {text: 'I will cover partial refunds too.'});
	await screen.type('mPartial refunds are in scope.\r');
	await screen.sees(': delivered');
	await app.model.received('Partial refunds are in scope');
	await screen.sees(/add-refunds +idle/);
	await show('A message counts as delivered only at its receipt', {
		still: 'message',
		reply: 'I will cover partial refunds',
	});
}

async function archiveHandoff(screen, show) {
	await screen.type('a');
	await screen.sees('consumed, archived');
	await show('The handoff is archived, and its document stays', {still: 'archive'});
}

async function reachPermissionDialog(app, screen, show) {
	app.model.on('Tidy the docs', {tool: 'Bash', input: {command: 'rm -r old-docs'}});
	await screen.type('ndocs\tTidy the docs\t--permission-mode manual\r');
	await screen.sees(/docs +needs you/, 'permission');
	await show('Another session waits at a permission dialog');
}
