// A seeded random walk on real Claude Code. After each step, Forkline must agree with what the walk knows it has done.
import {join} from 'node:path';
import {isDeepStrictEqual} from 'node:util';
import {expect, test} from 'vitest';
import {startApp} from '../support/app.js';
import {rule} from '../support/context.js';
import {eventually} from '../support/eventually.js';
import {firstLineMark} from '../support/script.js';
import {isLong, seeded, timeout} from './size.js';
import {steps} from './walk-steps.js';

/** The quick form takes each kind of step once, in a seeded order. A walk begins anew after this many steps. */
const stepsPerWorld = isLong ? 50 : Object.keys(steps).length;
const worlds = isLong ? 10 : 1;
const draws = seeded(worlds * stepsPerWorld);

const describeRow = ({id, cwd, status}) => ({id, cwd, status});

/** One row for each conversation, with its folder and its status. */
async function checkRows({app, rows}) {
	const expected = rows.map(describeRow);
	let seen;
	await eventually(
		async () => {
			seen = (await app.json('list', '--all', '--past')).sessions.map(describeRow);
			return isDeepStrictEqual(seen, expected);
		},
		() => `the rows ${JSON.stringify(expected)}, where Forkline has ${JSON.stringify(seen)}`,
	);
}

/** All that is called delivered was put to the model by one session, and stands once in any conversation. */
async function checkReceipts({app}) {
	const messages = (await app.messages()).filter(({state}) => state === 'delivered').map(({text}) => `] ${text}`);
	const handoffs = (await app.handoffs()).filter(each => each.firstLineDelivered);
	for (const text of [...messages, ...handoffs.map(({path}) => `${firstLineMark} ${path}`)]) {
		const first = await app.model.received(request => request.all.includes(text));
		const arrivals = app.model.requests.filter(({last}) => last.includes(text));
		expect(
			arrivals.map(({session}) => session),
			text,
		).toEqual([first.session]);
		expect(Math.max(...app.model.requests.map(({all}) => all.split(text).length - 1)), text).toBe(1);
	}
}

function chooseStep(walk, taken, draw) {
	const possible = Object.keys(steps).filter(name => steps[name].applies(walk.current, walk));
	const fresh = possible.filter(name => !taken.includes(name));
	const choices = !isLong && fresh.length > 0 ? fresh : possible;
	return choices[Math.floor(draw * choices.length)];
}

test.each(Array.from({length: worlds}, (_, index) => index))(
	'walk %i: one row for each conversation, and whatever is called delivered reached the model once',
	{timeout},
	async world => {
		const app = await startApp({host: 'tmux'});
		const flags = ['--permission-mode', 'acceptEdits', '--claude-arg=--allowedTools=Bash'];
		const {id} = await app.start('root', rule, ...flags);
		const current = {id, cwd: app.project, status: 'idle', host: 'tmux', hasTurns: true};
		let serial = 0;
		const walk = {
			app,
			current,
			rows: [current],
			next: () => ++serial,
			worktrees: join(app.project, '.claude/worktrees'),
		};
		const taken = [];
		for (const draw of draws.slice(world * stepsPerWorld, (world + 1) * stepsPerWorld)) {
			taken.push(chooseStep(walk, taken, draw));
			try {
				await steps[taken.at(-1)].take(walk);
				await checkRows(walk);
				await checkReceipts(walk);
			} catch (error) {
				throw new Error(`after ${taken.join(', ')}: ${error.message}`, {cause: error});
			}
		}
	},
);
