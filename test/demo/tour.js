import {sampleDocument, scribeMark} from '../support/script.js';

/** The main job, played on a real screen. `show(caption)` is called at each step that is worth a look. */
export async function tour(app, screen, show) {
	app.model.on('Plan refunds', {text: 'Amounts will be whole cents, because floats drifted.'});
	app.model.on('Tidy the docs', {tool: 'Bash', input: {command: 'rm -r old-docs'}});
	await screen.sees('Press n');
	await show('An empty project');
	await screen.type('ndocs\tTidy the docs\t--permission-mode manual\r');
	await screen.sees(/docs +needs you/, 'permission');
	await screen.type('ncheckout\tPlan refunds for the cart.\r');
	await app.model.received('Plan refunds');
	await screen.sees(/checkout +idle/);
	await show('Two sessions; one of them waits at a permission dialog');

	const answer = app.model.hold(scribeMark);
	await screen.type('fadd refunds');
	await screen.sees('add refunds');
	await show('f asks what the next session is for');
	await screen.type('\r');
	await screen.sees('scribe writing');
	await show('A read-only copy of the conversation writes the handoff');
	answer({text: sampleDocument});
	await app.model.received(request => request.result?.includes('floats drifted'));
	await screen.sees(/add-refunds +idle .*consumed/);
	await show('The receiver has its first line, and has read the document');

	await screen.type('mPartial refunds are in scope.\r');
	await screen.sees(': delivered');
	await app.model.received('Partial refunds are in scope');
	await screen.sees(/add-refunds +idle/);
	await show('A message counts as delivered only at its receipt');
	await screen.type('a');
	await screen.sees('consumed, archived');
	await show('The handoff is archived, and its document stays');
}
