import {test} from 'vitest';
import {startApp} from '../../support/app.js';
import {sampleDocument, scribeMark} from '../../support/script.js';

test('`v` opens with a claim that Forkline knows to be false, and does not say to go on', async () => {
	const app = await startApp({host: 'tmux'});
	await app.commit('test.sh', 'echo "2 failed"; exit 1\n');
	app.model.on('Run the tests.', {tool: 'Bash', input: {command: 'sh test.sh'}}, {text: 'They ran.'});
	await app.start('cart', 'Run the tests.', '--permission-mode=manual', '--claude-arg=--allowedTools=Bash');
	const claim = '- Verified: the tests pass (run 1: passed)';
	app.model.on(scribeMark, {text: sampleDocument.replace('The cart has a total and no refunds.', claim)});
	await app.json('fork', 'cart', '--wait');
	const screen = await app.screen();
	await screen.type('jv');
	await screen.sees(/Weak points:.*\n.*the tests pass.* is not borne out/, 'Mind the weak points');
	await screen.loses('Go on.');
});
