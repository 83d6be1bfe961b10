import {join} from 'node:path';
import {createInterface} from 'node:readline';

/**
 * Holds conversations in the real Codex as an editor does, through its app server, with no Forkline and no terminal.
 * `answer` gives the user's answer to an approval or a question.
 */
export async function openCodexEditor(world, {answer, env} = {}) {
	const server = world.run(join(world.root, 'bin', 'codex'), ['app-server'], {stdin: 'pipe', reject: false, env});
	const send = message => server.stdin.write(`${JSON.stringify(message)}\n`);
	const waiting = new Map();
	const wait = key => new Promise(resolve => waiting.set(key, resolve));
	createInterface({input: server.stdout}).on('line', line => {
		const message = JSON.parse(line);
		if (message.method && message.id !== undefined) send({id: message.id, result: answer(message)});
		else waiting.get(message.method ?? message.id)?.(message);
	});
	let serial = 0;

	async function call(method, params) {
		send({id: ++serial, method, params});
		const {result, error} = await wait(serial);
		if (error) throw new Error(`${method}: ${error.message}`);
		return result;
	}

	/** Starts something that takes a turn. `ended` resolves when that is over. */
	async function begin(method, params) {
		const ended = wait('turn/completed');
		const {turn} = await call(method, params);
		return {id: turn?.id, ended};
	}

	function describe({thread: {id: threadId, path}}) {
		const start = (text, more) => begin('turn/start', {threadId, input: [{type: 'text', text}], ...more});
		return {
			id: threadId,
			path,
			start,
			async say(text, more) {
				const turn = await start(text, more);
				await turn.ended;
				return turn;
			},
			steer: (turn, text) => call('turn/steer', {threadId, expectedTurnId: turn.id, input: [{type: 'text', text}]}),
			interrupt: turn => call('turn/interrupt', {threadId, turnId: turn.id}).then(() => turn.ended),
			compact: async () => (await begin('thread/compact/start', {threadId})).ended,
			rewind: turn => call('thread/revert', {threadId, beforeTurnId: turn.id}),
			fork: async () => describe(await call('thread/fork', {threadId})),
		};
	}

	await call('initialize', {clientInfo: {name: 'editor', version: '1'}, capabilities: {experimentalApi: true}});
	return {
		open: async params => describe(await call('thread/start', {sandbox: 'danger-full-access', ...params})),
		async close() {
			server.stdin.end();
			await server;
		},
	};
}
