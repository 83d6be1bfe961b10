// One Codex app server, spoken to in lines of JSON-RPC.
import {execa} from 'execa';
import * as z from 'zod/mini';
import {version} from '../../build.js';
import {ForklineError} from '../../errors.js';
import {logChild} from '../../system/debug-log.js';
import type {Environment} from '../../system/environment.js';
import {parseJson} from '../../system/files.js';
import {withoutColours} from '../../text/printable.js';

const timeLimit = 20 * 60_000;

const messageSchema = z.object({
	id: z.optional(z.union([z.number(), z.string()])),
	method: z.optional(z.string()),
	params: z.optional(z.unknown()),
	result: z.optional(z.unknown()),
	error: z.optional(z.object({message: z.string()})),
});

type Message = z.infer<typeof messageSchema>;

export type Launch = {program: string; args: readonly string[]; cwd: string; environment: Environment};

export type Server = Awaited<ReturnType<typeof startServer>>;

export const scribeError = (cause: string) =>
	new ForklineError(
		'scribe-failed',
		`the scribe failed: ${cause.trim().slice(0, 400) || 'it gave no answer'}`,
		'try again',
	);

/** Codex logs to standard error too, and each line of its log starts with the time. */
function findComplaint(stderr: string): string {
	const lines = withoutColours(stderr).split('\n');
	return lines
		.filter(line => !/^(\d{4}-\d\d-\d\dT|WARNING: proceeding)/.test(line))
		.join('\n')
		.trim();
}

export async function startServer({program, args, cwd, environment}: Launch) {
	const logEnd = logChild(program, 'scribe');
	const child = execa(program, ['app-server', ...args], {
		cwd,
		env: environment,
		extendEnv: false,
		reject: false,
		timeout: timeLimit,
		buffer: {stdout: false},
	});
	const lines = child[Symbol.asyncIterator]();
	const send = (message: Message | {id: Message['id']; error: object}) =>
		void child.stdin?.write(`${JSON.stringify(message)}\n`);
	/** Notifications that came while an answer was awaited. */
	const waiting: Message[] = [];
	let serial = 0;
	let hasEnded = false;

	/** Ends the process if it still runs. Returns its own account of any failure. */
	async function end(): Promise<string> {
		const wasRunning = !hasEnded && child.kill();
		hasEnded = true;
		await lines.return?.();
		const {stderr = '', timedOut, failed, exitCode, signal} = await child;
		const ending = signal ? `it was ended by ${signal}` : `it ended with code ${exitCode}`;
		const failure = failed && !wasRunning ? ending : undefined;
		logEnd(failure);
		return timedOut ? 'it took over 20 minutes' : findComplaint(stderr) || (failure ?? '');
	}

	/** Whatever Codex asks, such as an approval, is refused. */
	async function read(): Promise<Message> {
		for (let line = await lines.next(); !line.done; line = await lines.next()) {
			const message = parseJson(line.value, messageSchema);
			const isQuestion = message?.id !== undefined && message.method !== undefined;
			if (isQuestion) send({id: message.id, error: {code: -32601, message: 'Nobody is here to answer.'}});
			else if (message) return message;
		}
		hasEnded = true;
		throw scribeError(await end());
	}

	/** Throws if Codex refuses, or answers in another shape. */
	async function call<Value>(method: string, params: object, schema: z.ZodMiniType<Value>): Promise<Value> {
		const id = ++serial;
		send({id, method, params});
		let message = await read();
		for (; message.id !== id; message = await read()) waiting.push(message);
		if (message.error) throw scribeError(message.error.message);
		const result = schema.safeParse(message.result);
		if (result.success) return result.data;
		throw scribeError(`this Codex answers ${method} in a form that Forkline does not know`);
	}

	const client = {clientInfo: {name: 'forkline', version}, capabilities: {experimentalApi: true}};
	await call('initialize', client, z.unknown()).catch(async error => {
		if (!hasEnded) await end();
		throw error;
	});
	send({method: 'initialized'});
	return {call, end, readNotification: async () => waiting.shift() ?? (await read())};
}
