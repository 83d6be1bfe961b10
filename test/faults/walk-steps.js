// The steps of the random walk. Each does something to the current session, and notes what must be true afterwards.
import {join} from 'node:path';
import {expect} from 'vitest';
import {fillTurn, occurrences, rowBecomes, rule, scriptForgetting, waitForSuccessor} from '../support/context.js';
import {eventually} from '../support/eventually.js';
import {scriptTheJob} from '../support/script.js';

const isLive = ({status}) => status !== 'ended';
const isInTmux = current => isLive(current) && current.host === 'tmux';

/** Attaches for the length of one step. */
async function atPrompt({app, current}, use) {
	const terminal = await app.attach(current.id, /─\n❯/);
	await use(terminal);
	await terminal.close();
}

/** Types a prompt that the model answers with these replies, and waits for the last of them. */
async function haveTurn(walk, ...calls) {
	const serial = walk.next();
	walk.app.model.on(`Prompt ${serial}.`, ...calls, {text: `Reply ${serial}.`});
	await atPrompt(walk, async terminal => {
		await terminal.say(`Prompt ${serial}.`);
		await terminal.sees(`Reply ${serial}.`);
	});
	walk.current.hasTurns = true;
}

/** The process goes on with another conversation, which gets a row under the one before. */
async function switchConversation(walk, command, via) {
	const {app, current} = walk;
	const isNext = ({source}) => source?.session === current.id && source.via === via;
	await atPrompt(walk, async terminal => {
		await terminal.say(command);
		const {id} = await eventually(async () => (await app.sessions()).find(isNext));
		walk.current = {...current, id, hasTurns: via === 'branch'};
	});
	current.status = 'ended';
	walk.rows.push(walk.current);
}

const readRow = ({app, current}) => app.session(current.id);

/** The first turn's rule holds for the whole line of work. */
function expectTheRule({app}) {
	expect(occurrences(app.model.requests.at(-1).all, rule)).toBe(1);
}

export const steps = {
	prompt: {applies: isLive, take: walk => haveTurn(walk)},

	escape: {
		applies: isLive,
		async take(walk) {
			const {app, current} = walk;
			const prompt = `Slow ${walk.next()}.`;
			const release = app.model.hold(`${prompt} done`);
			app.model.on(prompt, {tool: 'Bash', input: {command: `echo ${prompt} done`}});
			await atPrompt(walk, async terminal => {
				await terminal.say(prompt);
				await app.model.received(`${prompt} done`);
				await app.session(current.id, 'working');
				await terminal.press('Escape');
				await app.session(current.id, 'idle');
			});
			release();
			current.hasTurns = true;
		},
	},

	left: {
		applies: isInTmux,
		async take(walk) {
			await atPrompt(walk, async terminal => {
				await terminal.press('Left');
				await eventually(async () => (await readRow(walk)).host === 'background');
			});
			walk.current.host = 'background';
			walk.requestsAtMove = walk.app.model.requests.length;
		},
	},

	clear: {applies: isLive, take: walk => switchConversation(walk, '/clear', 'clear')},

	branch: {
		// After a move, Claude has nothing to branch until it has had a turn in the new process.
		applies: (current, {app, requestsAtMove}) =>
			isLive(current) && current.hasTurns && app.model.requests.length !== requestsAtMove,
		take: walk => switchConversation(walk, '/branch', 'branch'),
	},

	rename: {
		applies: isLive,
		take: walk =>
			atPrompt(walk, async terminal => {
				const name = `name-${walk.next()}`;
				await terminal.say(`/rename ${name}`);
				expect((await walk.app.session(name)).id).toBe(walk.current.id);
			}),
	},

	model: {
		applies: isLive,
		async take(walk) {
			const [model, shown] = walk.current.model === 'sonnet' ? ['opus', 'Opus'] : ['sonnet', 'Sonnet'];
			const isSet = new RegExp(`/model ${model}\\s+⎿\\s+Set model to ${shown}(?![\\s\\S]*/model )`);
			await atPrompt(walk, async terminal => {
				await terminal.say(`/model ${model}`);
				const screen = await terminal.sees(new RegExp(`Switch model\\?|${isSet.source}`));
				if (screen.includes('Switch model?')) await terminal.press('Enter');
				await terminal.sees(isSet);
			});
			walk.current.model = model;
		},
	},

	enterWorktree: {
		applies: current => isLive(current) && !current.isInWorktree,
		async take(walk) {
			const name = `spike-${walk.next()}`;
			await haveTurn(walk, {tool: 'EnterWorktree', input: {name}});
			Object.assign(walk.current, {cwd: join(walk.worktrees, name), isInWorktree: true, canLeave: true});
		},
	},

	exitWorktree: {
		applies: current => isLive(current) && current.canLeave,
		async take(walk) {
			await haveTurn(walk, {tool: 'ExitWorktree', input: {action: 'keep'}});
			Object.assign(walk.current, {cwd: walk.app.project, isInWorktree: false, canLeave: false});
		},
	},

	backgroundShell: {
		applies: isLive,
		take: walk => haveTurn(walk, {tool: 'Bash', input: {command: 'sleep 60', run_in_background: true}}),
	},

	suspend: {
		applies: isInTmux,
		async take(walk) {
			await atPrompt(walk, terminal => terminal.press('C-z'));
			await haveTurn(walk);
		},
	},

	kill: {
		applies: isLive,
		async take(walk) {
			const {app, current} = walk;
			// The background host would start a killed process again.
			if (current.host === 'tmux') process.kill((await readRow(walk)).pid, 'SIGKILL');
			else await app.json('stop', current.id);
			current.status = 'ended';
		},
	},

	resume: {
		applies: current => !isLive(current),
		async take({app, current}) {
			await app.json('resume', current.id);
			Object.assign(current, {status: 'idle', host: 'tmux'});
		},
	},

	send: {
		applies: isLive,
		async take(walk) {
			const {app, current} = walk;
			const text = `Message ${walk.next()}.`;
			await app.json('send', current.id, text, '--wait', '--timeout=60');
			const {model} = await app.model.received(text);
			if (current.model) expect(model).toContain(current.model);
			current.hasTurns = true;
		},
	},

	compact: {
		applies: current => isLive(current) && current.hasTurns,
		async take(walk) {
			const {app, current} = walk;
			// A summary is made of whole turns, and the restored words would set off the script's earlier replies.
			await haveTurn(walk);
			scriptForgetting(app.model);
			const {compactions} = await readRow(walk);
			await atPrompt(walk, async terminal => {
				await terminal.say('/compact');
				await rowBecomes(app, current.id, {compactions: compactions + 1, restored: true, status: 'idle'});
			});
			await haveTurn(walk);
			expectTheRule(walk);
		},
	},

	handOff: {
		// Claude Code's background shells do not hold a handoff back, and a worktree stays entered.
		applies: current => isLive(current) && current.hasTurns,
		async take(walk) {
			const {app, current} = walk;
			scriptTheJob(app.model);
			await app.json('config', 'set', 'whenFull', 'handoff');
			await atPrompt(walk, async terminal => {
				await terminal.type('half a thought');
				await terminal.sees('half a thought');
				await fillTurn(app, current.id, 340_000);
				walk.current = {...current, id: (await waitForSuccessor(app, current.id)).id};
				await terminal.sees(/^❯\shalf a thought/m);
				await terminal.press('C-u');
				await terminal.loses('half a thought');
			});
			await app.json('config', 'set', 'whenFull', 'compact');
			current.status = 'ended';
			walk.rows.push(walk.current);
			expectTheRule(walk);
		},
	},

	fork: {
		applies: ({hasTurns}) => hasTurns,
		async take(walk) {
			const {app, current} = walk;
			// The scribe is given the user's words, which would set off the script's earlier replies.
			scriptTheJob(app.model);
			const {session} = await app.json('fork', current.id, `--task=fork-${walk.next()}`, '--stop-source', '--wait');
			current.status = 'ended';
			// A receiver starts in its source's worktree, and did not enter it.
			walk.current = {...current, id: session.id, status: 'idle', host: 'tmux', canLeave: false};
			walk.rows.push(walk.current);
		},
	},
};
