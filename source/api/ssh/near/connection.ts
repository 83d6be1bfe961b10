// A link whose far end has said who it is, and whose every answer is checked.
import * as z from 'zod/mini';
import {errorCode, ForklineError} from '../../../errors.js';
import {type Identity, ownIdentity, type RemoteShell, remoteShells} from '../../../store/machines.js';
import {notUnderstood, protocol, type Request} from '../protocol.js';
import {checkFar, hint, id, line, orNull, type Sender, text} from '../results/fields.js';
import {type Target, unreachable, versionsDiffer} from './failures.js';
import {type Link, type Reply, startLink} from './link.js';
import {dropIfHung} from './shared-connection.js';
import {sshCommand} from './ssh-command.js';
import {inUserShell} from './user-shell.js';

const shortLine = z.pipe(z.string().check(z.maxLength(255)), line);

/** Every protocol answers `open` with these. */
const versionSchema = z.object({protocol: z.int(), version: shortLine});

const openedSchema = z.extend(versionSchema, {
	/** The project's main folder. It is null if there is no such folder. */
	root: orNull(line),
	machine: z.object({id, label: shortLine}),
	now: z.number(),
});
export type Opened = z.infer<typeof openedSchema>;

const errorSchema = z.object({
	code: z.string().check(z.regex(/^[a-z][a-z-]{0,39}$/)),
	message: z.pipe(
		text,
		z.transform(message => message.slice(0, 20_000)),
	),
	hint,
});

export type Connection = Omit<Link, 'ask'> & {
	opened: Opened;
	ask<Value>(request: Request, schema: z.ZodMiniType<Value>, patience?: number): Promise<Value>;
};

function readReply<Value>(
	target: Target,
	reply: Reply,
	schema: z.ZodMiniType<Value>,
	from: Sender & {version?: string},
) {
	const {name} = target;
	const error = reply.error === undefined ? undefined : checkFar(errorSchema, reply.error, from).data;
	if (error?.code === notUnderstood && from.version)
		throw versionsDiffer(target, from.version, `${name} cannot do this`);
	if (error) throw new ForklineError(error.code, error.message, error.hint);
	const result = reply.error === undefined ? checkFar(schema, reply.result, from) : undefined;
	if (result?.success) return result.data;
	const cause = `the answer of ${name} cannot be read, so it is not known what was done there`;
	if (from.version) throw versionsDiffer(target, from.version, cause);
	throw new ForklineError(
		'far-version',
		`${name} does not answer as a Forkline does`,
		'upgrade Forkline on both machines',
	);
}

/** The far clock was read between the question and the answer. Less than a few seconds are put down to the link. */
function measureSkew(farNow: number, askedAt: number): number {
	const skew = farNow - Math.min(Math.max(farNow, askedAt), Date.now());
	return Math.round(skew / 5000) * 5000;
}

async function open(target: Target, link: Link, from: Identity): Promise<Connection> {
	const {name, path} = target;
	const askedAt = Date.now();
	const reply = await link.ask({method: 'open', protocol, path, from}, 60_000);
	const far = readReply(target, reply, versionSchema, {name, skew: 0});
	if (far.protocol !== protocol) throw versionsDiffer(target, far.version, 'the two cannot work together');
	const opened = readReply(target, reply, openedSchema, {name, skew: 0});
	const sender = {name, skew: measureSkew(opened.now, askedAt), version: opened.version};
	return {
		...link,
		opened,
		ask: async (request, schema, patience) => readReply(target, await link.ask(request, patience), schema, sender),
	};
}

export async function connectIn(
	shell: RemoteShell,
	target: Target,
	signal?: AbortSignal,
	isLastTry = false,
): Promise<Connection> {
	const {destination} = target;
	const [command, from] = await Promise.all([
		sshCommand(destination, inUserShell(shell, 'forkline serve')),
		ownIdentity(),
	]);
	if (signal?.aborted) throw unreachable(target, 'it did not answer in time');
	const link = startLink(target, command);
	signal?.addEventListener('abort', link.close);
	void link.ended.then(() => signal?.removeEventListener('abort', link.close));

	let isOpen = false;
	let wasHung = false;
	async function checkConnection(): Promise<void> {
		wasHung = await dropIfHung(destination).catch(() => false);
		if (wasHung && !isOpen) link.close();
	}
	const timer = setTimeout(checkConnection, 2000);
	try {
		const connection = await open(target, link, from);
		isOpen = true;
		return connection;
	} catch (error) {
		link.close();
		if (wasHung && !isLastTry) return connectIn(shell, target, signal, true);
		throw error;
	} finally {
		clearTimeout(timer);
	}
}

/** By destination. A machine's start-up files may have changed since it was added. */
const foundShells = new Map<string, RemoteShell>();

/** The shell in which Forkline last started there. */
export const workingShell = ({destination, shell}: Target) => foundShells.get(destination) ?? shell ?? remoteShells[0];

/** `signal` ends the link, at any time. If this throws, the far side has been asked to do nothing. */
export async function connect(target: Target, signal?: AbortSignal): Promise<Connection> {
	let firstFailure: unknown;
	for (const shell of new Set([target.shell ?? remoteShells[0], ...remoteShells])) {
		try {
			const connection = await connectIn(shell, target, signal);
			foundShells.set(target.destination, shell);
			return connection;
		} catch (error) {
			if (errorCode(error) !== 'far-not-started') throw error;
			firstFailure ??= error;
		}
	}
	throw firstFailure;
}
