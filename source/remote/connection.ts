// A link whose remote end has said who it is, and whose every answer is checked.

import * as z from 'zod/mini';
import {errorCode, ForklineError, raisedOn, usageError} from '../errors.js';
import {readPowers} from '../model/sessions/powers.js';
import type {Caller, CallOptions, Operation} from '../operation.js';
import {type Machine, ownIdentity, type RemoteShell, readOwnId, remoteShells} from '../store/machines.js';
import {newId} from '../system/ids.js';
import {hour} from '../text/time.js';
import {isUser, whoIsCalling} from '../tracker/who-is-calling.js';
import {followCall, type Progress} from './calls.js';
import {addCommand, type Target, unreachable, versionsDiffer} from './failures.js';
import {type Link, type Reply, startLink} from './link.js';
import {mostEvents, notUnderstood, protocol, type Request} from './protocol.js';
import * as safe from './schemas.js';
import {dropIfHung} from './shared-connection.js';
import {sshCommand} from './ssh.js';
import {inUserShell} from './user-shell.js';

const shortLine = z.pipe(z.string().check(z.maxLength(255)), safe.line);

/** Every protocol answers `open` with these. */
const versionSchema = z.object({protocol: z.int(), version: shortLine});

const openedSchema = z.extend(versionSchema, {
	/** The project's main folder. It is null if there is no such folder. */
	root: safe.orNull(safe.line),
	machine: z.object({id: safe.id, label: shortLine}),
	now: z.number(),
});
/** `shell` is the one in which Forkline started there. */
export type Opened = z.infer<typeof openedSchema> & {shell: RemoteShell};

export type Connection = Omit<Link, 'ask'> & {
	opened: Opened;
	call<Input, Output, Piece>(
		asked: Operation<Input, Output, Piece>,
		input: Input,
		options?: CallOptions<Piece>,
	): Promise<Output>;
};

type Replier = Target & {skew: number; version?: string};

function check<Value>(from: Replier, schema: z.ZodMiniType<Value>, value: unknown): Value {
	const checked = safe.checkRemote(schema, value, from);
	if (checked.success) return checked.data;
	const {name} = from;
	const cause = `the answer of ${name} cannot be read, so it is not known what was done there`;
	if (from.version) throw versionsDiffer(from, from.version, cause);
	throw new ForklineError(
		'far-version',
		`${name} does not answer as a Forkline does`,
		'upgrade Forkline on both machines',
	);
}

function throwIfFailed(from: Replier, {error}: Reply): void {
	if (error === undefined) return;
	const failure = check(from, safe.failure, error);
	if (failure.code === notUnderstood && from.version)
		throw versionsDiffer(from, from.version, `${from.name} cannot do this`);
	throw raisedOn(from.name, failure);
}

/** A step of a fork may run a worktree's set-up. */
const usualPatience = hour;

async function callOver<Input, Output, Piece>(
	link: Link,
	from: Replier,
	asked: Operation<Input, Output, Piece>,
	input: Input,
	{patience = usualPatience, request, ...listener}: CallOptions<Piece> = {},
): Promise<Output> {
	const {name, offeredTo} = asked;
	const output = offeredTo.includes('remote') && asked.output?.();
	if (!output) throw usageError(`"${name}" cannot be asked of another machine`, 'report this');
	const progressSchema = z.object({
		events: z.optional(safe.events(mostEvents, asked.piece?.())),
		more: z.optional(safe.flag),
	});
	const call = newId();
	async function ask(method: 'call' | 'next' | 'stop'): Promise<Progress> {
		const reply = await link.ask(
			method === 'call' ? {method, call, operation: name, input, request} : {method, call},
			patience,
		);
		throwIfFailed(from, reply);
		return {...check(from, progressSchema, reply), result: reply.result};
	}
	return check(from, output, await followCall(ask, listener));
}

/** The remote clock was read between the question and the answer. Less than a few seconds are put down to the link. */
function measureSkew(remoteNow: number, askedAt: number): number {
	const skew = remoteNow - Math.min(Math.max(remoteNow, askedAt), Date.now());
	return Math.round(skew / 5000) * 5000;
}

type Opening = Extract<Request, {method: 'open'}>;

async function open(
	target: Target,
	shell: RemoteShell,
	link: Link,
	who: Pick<Opening, 'from' | 'caller'>,
): Promise<Connection> {
	const askedAt = Date.now();
	const reply = await link.ask({method: 'open', protocol, path: target.path, ...who}, 60_000);
	const unknown = {...target, skew: 0};
	throwIfFailed(unknown, reply);
	const other = check(unknown, versionSchema, reply.result);
	if (other.protocol !== protocol) throw versionsDiffer(target, other.version, 'the two cannot work together');
	const opened = {...check(unknown, openedSchema, reply.result), shell};
	const from = {...target, skew: measureSkew(opened.now, askedAt), version: opened.version};
	return {...link, opened, call: (...given) => callOver(link, from, ...given)};
}

/** Another machine has other rules, so only the flags that restrict the caller go there. */
function describeCaller(via: Caller['via']): Opening['caller'] {
	const powers = readPowers();
	return {via, isAgent: !isUser(whoIsCalling()), powers: powers && {...powers, flags: powers.restrictions}};
}

export async function connectIn(
	shell: RemoteShell,
	target: Target,
	via: Caller['via'],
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
		const connection = await open(target, shell, link, {from, caller: describeCaller(via)});
		isOpen = true;
		return connection;
	} catch (error) {
		link.close();
		if (wasHung && !isLastTry) return connectIn(shell, target, via, signal, true);
		throw error;
	} finally {
		clearTimeout(timer);
	}
}

/** A machine's start-up files may have changed since it was added, so each shell is tried. */
async function connectInAnyShell(target: Target, via: Caller['via'], signal: AbortSignal): Promise<Connection> {
	let firstFailure: unknown;
	for (const shell of new Set([target.shell ?? remoteShells[0], ...remoteShells])) {
		try {
			return await connectIn(shell, target, via, signal);
		} catch (error) {
			if (errorCode(error) !== 'far-not-started') throw error;
			firstFailure ??= error;
		}
	}
	throw firstFailure;
}

// Whether the remote end of a link is the machine and the project that the user added.

export function refuseThisMachine({name}: Target, {machine}: Opened): void {
	if (machine.id !== readOwnId()) return;
	throw new ForklineError(
		'same-machine',
		`${name} is this machine, or has the same state folder`,
		'if its home folder is shared with this one, set FORKLINE_HOME there; if it is a copy, remove machine.json from its state folder',
	);
}

export function requireSameMachine(machine: Machine, opened: Opened): void {
	const {name, path} = machine;
	refuseThisMachine(machine, opened);
	if (opened.machine.id !== machine.id) {
		throw new ForklineError(
			'machine-changed',
			`${name} is not the machine that was added, or has lost its state folder`,
			`if that is as it should be, run \`${addCommand(machine)}\``,
		);
	}
	if (opened.root === null) {
		const hint = `run \`${addCommand(machine)} --path FOLDER\` with the project's folder there`;
		throw new ForklineError('far-project-missing', `${name} has no folder ${path}`, hint);
	}
}

/** `signal` ends the link, at any time. If this throws, the other machine has been asked to do nothing. */
export async function connectTo(machine: Machine, via: Caller['via'], signal: AbortSignal): Promise<Connection> {
	const connection = await connectInAnyShell(machine, via, signal);
	try {
		requireSameMachine(machine, connection.opened);
	} catch (error) {
		connection.close();
		throw error;
	}
	return connection;
}
