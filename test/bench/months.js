// A project after six months of use: 2,000 sessions, 500 handoffs that each have a commit of their own, and 20,000 messages.
import {appendFileSync} from 'node:fs';
import {basename, dirname, join} from 'node:path';
import {storeOf} from '../support/files.js';
import {sampleDocument} from '../support/script.js';
import {inTurn} from './measure.js';
import {printRow} from './report.js';
import {openIdleScreen, watchIdle} from './samplers.js';
import {addSessions, makeId} from './stores.js';

const counts = {sessions: 2000, handoffs: 500, messages: 20_000};
const halfYear = 182 * 24 * 60 * 60 * 1000;

const spread = (count, make) =>
	Array.from({length: count}, (_, index) => make(index, Math.round(Date.now() - halfYear * (1 - index / count))));

function append(app, log, records) {
	const lines = records.flat().map(record => `${JSON.stringify({v: 1, ...record})}\n`);
	appendFileSync(join(storeOf(app), log), lines.join(''));
}

/** Gives their hashes, oldest first. */
async function addCommits(app) {
	const commits = spread(counts.handoffs, (index, at) => [
		'commit refs/heads/main',
		`committer Test <test@example.com> ${Math.floor(at / 1000)} +0000`,
		`data <<END\nFinish step ${index}\nEND`,
		...(index === 0 ? ['from refs/heads/main^0'] : []),
		`M 644 inline part-${index % 100}.js\ndata <<END\nexport const step = ${index};\nEND\n`,
	]);
	await app.run('git', ['fast-import', '--quiet'], {input: commits.flat().join('\n')});
	await app.git('reset', '--hard');
	return (await app.git('rev-list', '--reverse', `-${counts.handoffs}`, 'HEAD')).split('\n');
}

/** Each is a copy of one that Forkline wrote, and was delivered from one session to the next. */
async function addHandoffs(app) {
	const commits = await addCommits(app);
	await app.json('handoff', 'write', '--task', 'latest', sampleDocument);
	const [{path: model}] = await app.handoffs();
	const document = app.read(model);
	const sidecar = JSON.parse(app.read(join(dirname(model), 'handoff.json')));
	const records = spread(counts.handoffs, (index, at) => {
		const [handoff, task] = [makeId('h', index), `task-${index}`];
		const folder = join(dirname(model), '..', task);
		const repository = {...sidecar.repository, head: commits[index]};
		for (const place of [folder, join(storeOf(app), 'generations', handoff, '1')]) {
			app.write(join(place, basename(model)), document);
			app.write(join(place, 'handoff.json'), JSON.stringify({...sidecar, task, repository, writtenAt: new Date(at)}));
		}
		const place = {path: join(folder, basename(model)), cwd: app.project, branch: 'main', stored: true};
		return [
			{type: 'handoff.created', task, ...place, source: makeId('s', index * 4), plan: {}},
			{type: 'handoff.written', generation: 1},
			{type: 'handoff.delivered', session: makeId('s', index * 4 + 1)},
		].map(fact => ({at, handoff, ...fact}));
	});
	append(app, 'journal.jsonl', records);
}

function addMessages(app) {
	const records = spread(counts.messages, (index, at) => {
		const [to, run] = ['s', 'r'].map(letter => makeId(letter, Math.floor((index * counts.sessions) / counts.messages)));
		const text = `Step ${index} has landed on main, so rebase before you run the tests of the cart again.`;
		return [
			{type: 'message.queued', to, run, from: {name: 'you'}, text},
			{type: 'message.claimed', pid: 1},
			{type: 'message.seen', to, place: {run, offset: index, since: at}},
			{type: 'message.delivered', to},
		].map(fact => ({at, message: makeId('m', index), ...fact}));
	});
	append(app, 'messages.jsonl', records);
}

export async function addSixMonths(app) {
	await addSessions(app, app.project, counts.sessions);
	await addHandoffs(app);
	addMessages(app);
	const shown = [await app.sessions(), await app.handoffs(), await app.messages()].map(({length}) => length);
	if (shown.some((length, index) => length < Object.values(counts)[index])) throw new Error(`it shows only ${shown}`);
}

/** What one command takes: its own peak in megabytes, and seconds of processor time with those of its children. */
async function measureCommand(app, args) {
	const probe = `process.on('exit', () => {
		const ticks = fs.readFileSync('/proc/self/stat', 'utf8').split(') ').at(-1).split(' ').slice(11, 15);
		const seconds = ticks.reduce((sum, each) => sum + Number(each), 0) / 100;
		fs.writeSync(2, '\\n' + JSON.stringify({seconds, megabytes: process.resourceUsage().maxRSS / 1024}));
	});`;
	const file = app.write(join(app.root, 'probe.cjs'), `const fs = require('node:fs'); ${probe}`);
	const {stderr} = await app.run(process.execPath, ['--require', file, app.cli, ...args]);
	return JSON.parse(stderr.split('\n').at(-1));
}

export const monthsTargets = {
	async months(app) {
		await addSixMonths(app);
		const [peaks, times] = await inTurn(
			3,
			async () => (await measureCommand(app, ['doctor'])).megabytes,
			async () => (await measureCommand(app, ['handoffs', '--verdicts'])).seconds,
		);
		const {shares} = await watchIdle([await openIdleScreen(app, 1)], 125);
		const printLimited = (measure, values, limit, unit) =>
			printRow(`After six months: ${measure}`, [values, values.map(() => limit)], {
				against: 'the limit',
				unit,
				atMost: 1,
			});
		printLimited('idle processor use', shares[0], 1, '%');
		printLimited('memory of `doctor`', peaks, 150, 'MB');
		printLimited('processor time of `handoffs --verdicts`', times, 2, 's');
	},
};
