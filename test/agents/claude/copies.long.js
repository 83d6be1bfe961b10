import {expect, test} from 'vitest';
import {startApp} from '../../support/app.js';
import {eventually} from '../../support/eventually.js';

test('a copy that has no hooks, or that no list ever showed, names its source and is searched once', async () => {
	const app = await startApp({host: 'tmux'});
	const {id} = await app.start('shop', 'Keep the pear table.');
	const {session: original} = await app.model.received('pear');
	await app.json('stop', id);
	const listCopies = async () => (await app.sessions()).filter(({source}) => source?.session === id);

	for (const [index, isListed] of [true, false].entries()) {
		const copy = await app.terminal(['claude', '--resume', original, '--fork-session']);
		await copy.sees(/^❯/m, 'Keep the pear');
		app.model.on(`Try fig ${index}.`, {text: 'It is ripe.'});
		await copy.say(`Try fig ${index}.`);
		await copy.sees('It is ripe.');
		if (!isListed) {
			await copy.say('/exit');
			await copy.ends();
			await app.json('search', 'fig');
		}
		await eventually(async () => (await listCopies()).length === index + 1);
		expect((await app.json('search', 'pear')).matches).toMatchObject([{session: id}]);
	}
});
