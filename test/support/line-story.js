import {symlinkSync} from 'node:fs';
import {join} from 'node:path';
import {expect} from 'vitest';
import {startApp} from './app.js';
import {addCodex, shellCall} from './codex.js';
import {addGemini, shell} from './gemini.js';
import {firstLineMark, pathInFirstLine, sampleDocument, scribeMark} from './script.js';

const rule = 'Never round a refund up.';
const firstReply = 'I will keep to whole cents.';
const decisionOf = agent => `The scribe of ${agent} kept this.`;

const earlierConversation = ({all}) => /Earlier conversations.*\n- (\/.*)/.exec(all)?.[1];
const searchCommand = ({all}) => /`(forkline search --line \w+) WORDS`/.exec(all)?.[1];

/** Each agent's model, how its receiver looks back along the line, and what the user answers as it starts. */
const members = {
	claude: app => ({model: app.model}),
	async codex(app) {
		const codex = await addCodex(app);
		// This runs in Codex's own sandbox.
		const lookBack = request =>
			shellCall(`${searchCommand(request)} whole cents`, {login: false, yield_time_ms: 30_000});
		codex.model.on(firstLineMark, ({all}) => shellCall(`cat '${pathInFirstLine(all)}'`), lookBack);
		return {model: codex.model, answerDialog: session => codex.trustHooks(session)};
	},
	async gemini(app) {
		const {model} = await addGemini(app, {trusted: false});
		const read = findPath => request => shell(`cat '${findPath(request)}'`);
		model.on(
			firstLineMark,
			read(({all}) => pathInFirstLine(all)),
			read(earlierConversation),
		);
		async function answerDialog(session) {
			const terminal = await app.attach(session, 'Do you trust the files');
			await terminal.press('1');
			await terminal.loses('Do you trust the files');
			return terminal;
		}
		return {model, answerDialog};
	},
};

/** Forks a session by its own scribe, and sees the receiver through its first turn. */
async function handOver(app, source, agent, {model, answerDialog}) {
	const known = model.requests.length;
	const {handoff} = await app.json('fork', source.id, '--no-open', '--wait');
	expect(app.read(handoff.path)).toContain(decisionOf(source.agent));
	const {session} = await app.json('open', handoff.id, '--agent', agent);
	await (await answerDialog?.(session.id))?.close();
	await app.handoff(handoff.id, 'consumed');

	const isNew = request => model.requests.indexOf(request) >= known && request.all.includes(handoff.path);
	const opening = await model.received(isNew);
	expect(opening.all).toMatch(/Forkline's verdict on the handoff ".*" is fresh\./);
	expect(opening.all.includes("Forkline's recall tool")).toBe(agent === 'claude');
	await model.received(request => isNew(request) && request.result?.includes(rule));
	if (agent !== 'claude') await model.received(request => isNew(request) && request.result?.includes(firstReply));
	const receiver = await app.session(session.id, 'idle');
	expect(model.requests.filter(request => isNew(request) && request.result === undefined)).toHaveLength(1);
	return {handoff, receiver};
}

/**
 * A line of work goes from Claude through some other agents and back, by each one's own scribe. The programs are real,
 * and the models scripted. `cli` is the Forkline to run, such as an installed one.
 */
export async function followLine({cli, through}) {
	const app = await startApp({host: 'tmux', cli});
	symlinkSync(app.cli, join(app.root, 'bin', 'forkline'));
	const route = [...through, 'claude'];
	const joined = {};
	for (const agent of route) {
		joined[agent] = await members[agent](app);
		joined[agent].model.on(scribeMark, {text: sampleDocument.replace('floats drifted.', `$& ${decisionOf(agent)}`)});
	}
	app.model.on(`Remember: ${rule}`, request => (request.last.includes(scribeMark) ? undefined : {text: firstReply}));

	let source = await app.start('first', `Remember: ${rule}`);
	let last;
	for (const agent of route) ({handoff: last, receiver: source} = await handOver(app, source, agent, joined[agent]));

	const [, words] = /forkline:words -->(.*)<!-- \/forkline:words/s.exec(app.read(last.path));
	expect(words.match(/^> .*/gm)).toEqual([`> Remember: ${rule}`]);
	const {handoffs} = await app.json('handoff', 'line', last.id);
	expect(handoffs.map(({state}) => state)).toEqual(route.map(() => 'consumed'));
	// No scribe has left a conversation behind.
	expect((await app.sessions()).map(({agent}) => agent).sort()).toEqual(['claude', ...route].sort());
	const {matches} = await app.json('search', '--line', source.id, 'cat', 'HANDOFF.md');
	expect(matches.filter(({role}) => role === 'command')).toHaveLength(through.length);
}
