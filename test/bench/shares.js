// A look at a remote with 1,000 shared handoffs and nothing new, against `git ls-remote`.
import {join} from 'node:path';
import {storeOf} from '../support/files.js';
import {signIn, startGitea} from '../support/git-server.js';
import {sampleDocument} from '../support/script.js';
import {inTurn, timed} from './measure.js';
import {printRow} from './report.js';
import {makeId} from './stores.js';

/** Each has a card of its own, and the parcel of one real share. */
async function addShares(app, bare, id, amount) {
	const onServer = (...args) => app.git('--git-dir', bare, ...args);
	const card = JSON.parse(await onServer('log', '-1', '--format=%B', `refs/forkline/cards/${id}`));
	const parcel = await onServer('rev-parse', `refs/forkline/handoffs/${id}`);
	const stream = Array.from({length: amount}, (_, index) => {
		const other = makeId('h', index);
		const message = JSON.stringify({
			...card,
			id: other,
			task: `task-${index}`,
			goal: `Round the tax of order ${index}`,
		});
		const commit = `commit refs/forkline/cards/${other}\ncommitter Bob <bob@example.com> 1790000000 +0000\ndata ${message.length}\n${message}\n`;
		return `${commit}reset refs/forkline/handoffs/${other}\nfrom ${parcel}\n\n`;
	});
	await app.run('git', ['--git-dir', bare, 'fast-import', '--quiet'], {input: stream.join('')});
	await onServer('pack-refs', '--all');
}

export const shareTargets = {
	async shares(app) {
		let stop;
		const server = await startGitea(app, end => {
			stop = end;
		});
		try {
			await signIn(app, 'Ada', server);
			await app.git('remote', 'add', 'origin', server.url);
			await app.git('push', 'origin', 'main');
			await app.json('handoff', 'write', '--task=refunds', sampleDocument);
			await addShares(app, server.bare, (await app.json('share', 'refunds', '--remote=origin', '--yes')).share.id, 999);
			const list = () => app.json('handoffs', '--remote=origin');
			if ((await list()).handoffs.length !== 1000) throw new Error('the remote does not have 1,000 handoffs');
			const order = JSON.stringify({root: app.project, store: storeOf(app), work: {job: 'shares'}});
			const [background, command, bare] = await inTurn(
				21,
				() => timed(() => app.run(process.execPath, [app.cli, 'worker', order])),
				() => timed(() => app.forkline(['handoffs', '--remote=origin'])),
				() => timed(() => app.git('ls-remote', 'origin')),
			);
			if (app.read(join(storeOf(app), 'shares.json')).includes('"problem"')) throw new Error('a look failed');
			const target = {against: '`git ls-remote`', atMost: 2};
			printRow("The screen's look at 1,000 shared handoffs on Gitea, with nothing new", [background, bare], target);
			printRow('The same by `handoffs --remote`, which prints them', [command, bare], target);
		} finally {
			stop();
		}
	},
};
