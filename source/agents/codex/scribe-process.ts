// One Codex app server, spoken to in lines of JSON-RPC.
import * as z from 'zod/mini';
import {version} from '../../build.js';
import {parseJson} from '../../system/files.js';
import {withoutColours} from '../../text/printable.js';
import {type ScribeLaunch, scribeError, spawnScribe} from '../scribe-process.js';

const messageSchema = z.object({
	id: z.optional(z.union([z.number(), z.string()])),
	method: z.optional(z.string()),
	params: z.optional(z.unknown()),
	result: z.optional(z.unknown()),
	error: z.optional(z.object({message: z.string()})),
});

type Message = z.infer<typeof messageSchema>;

export type Server = Awaited<ReturnType<typeof startServer>>;

/** Codex logs to standard error too, and each line of its log starts with the time. */
function findComplaint(stderr: string): string {
	const lines = withoutColours(stderr).split('\n');
	return lines
		.filter(line => !/^(\d{4}-\d\d-\d\dT|WARNING: proceeding)/.test(line))
		.join('\n')
		.trim();
}

export async function startServer(launch: ScribeLaunch) {
	const child = spawnScribe({...launch, args: ['app-server', ...launch.args]});
	const {send} = child;
	const end = () => child.end(findComplaint);
	/** Notifications that came while an answer was awaited. */
	const waiting: Message[] = [];
	let serial = 0;

	/** Whatever Codex asks, such as an approval, is refused. */
	async function read(): Promise<Message> {
		for await (const line of child.readLines()) {
			const message = parseJson(line, messageSchema);
			const isQuestion = message?.id !== undefined && message.method !== undefined;
			if (isQuestion) send({id: message.id, error: {code: -32601, message: 'Nobody is here to answer.'}});
			else if (message) return message;
		}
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
		if (!child.hasEnded()) await end();
		throw error;
	});
	send({method: 'initialized'});
	return {call, end, readNotification: async () => waiting.shift() ?? (await read())};
}
