// The local end of a link: one ssh process, with a Forkline at its remote end.

import {spawn} from 'node:child_process';
import * as z from 'zod/mini';
import {ForklineError, LinkLost} from '../errors.js';
import {logChild} from '../system/debug-log.js';
import {attempt, parseJson} from '../system/files.js';
import {explainNoGreeting, lastWords, linkLost, noSsh, type Target, unreachable} from './failures.js';
import {beat, greeting, longestMessage, type Request, splitLines} from './protocol.js';
import {hasSocket} from './shared-connection.js';
import type {SshCommand} from './ssh.js';

const replySchema = z.looseObject({id: z.int()});

/** Nothing in it has been checked. */
export type Reply = z.infer<typeof replySchema>;

export type Link = {
	/** Throws if the link is lost. The remote side may have acted all the same. `patience` is in milliseconds. */
	ask(request: Request, patience?: number): Promise<Reply>;
	/** Settles with the reason, once the link has ended in any way. */
	ended: Promise<ForklineError>;
	close(): void;
};

type Waiter = {resolve: (reply: Reply) => void; reject: (error: Error) => void; beatsLeft: number};

/** Time is counted in beats, so that a sleep or an attached session, which stop this process, count as none. */
const mostSilentBeats = 6;
const usualPatience = 5 * 60_000;

/** The most bytes that answer nothing: before the greeting, and afterwards in one beat. Each line counts 100 more. */
const mostNoise = 1024 * 1024;

/** For a remote command that is no Forkline: all of its input, and a listener for what it prints. */
type Script = {input: string; onStartUpLine(line: string): void};

export function startLink(target: Target, {program, args, env}: SshCommand, script?: Script): Link {
	// In a session of its own, no ssh can ask on the user's terminal, and a ctrl+c there does not cut the connection.
	const child = spawn(program, args, {env, detached: true});
	const logEnd = logChild(program, 'link');
	const waiters = new Map<number, Waiter>();
	const timer = setInterval(onBeat, beat).unref();
	let tellEnd: (reason: ForklineError) => void;
	const ended = new Promise<ForklineError>(resolve => (tellEnd = resolve));
	let reason: ForklineError | undefined;
	let lastId = 0;
	let silentBeats = 0;
	let noise = 0;
	let complaint = '';
	let isGreeted = false;

	function end(why: ForklineError, isWanted = false): void {
		if (reason) return;
		reason = why;
		clearInterval(timer);
		logEnd(isWanted ? undefined : why.code);
		// The process group holds the ProxyCommand, which a shared connection goes on using.
		const isConnecting =
			!isGreeted && child.exitCode === null && attempt(() => hasSocket(target.destination)) === false;
		if (isConnecting) attempt(() => child.pid && process.kill(-child.pid, 'SIGKILL'));
		child.kill('SIGKILL');
		// A shared connection outlives this ssh, and would keep the pipes open.
		for (const pipe of child.stdio) pipe?.destroy();
		for (const waiter of waiters.values()) waiter.reject(why);
		tellEnd(why);
	}

	const fail = (cause: string) => end(isGreeted ? linkLost(target, cause) : unreachable(target, cause));

	function onBeat(): void {
		if (isGreeted) noise = 0;
		if (++silentBeats >= mostSilentBeats) fail(`it gave no answer for ${(mostSilentBeats * beat) / 1000} s`);
		for (const [id, waiter] of waiters) {
			if (--waiter.beatsLeft > 0) continue;
			waiters.delete(id);
			const hint = 'it may still do it; see whether it was done before you ask again';
			waiter.reject(new LinkLost('unreachable', `${target.name} has not finished what it was asked`, hint));
		}
	}

	function countNoise(size: number): void {
		noise += size + 100;
		if (noise > mostNoise) fail(isGreeted ? 'it sent too much that was not asked for' : 'its shell prints without end');
	}

	function onLine(line: string): void {
		if (reason) return;
		const reply = isGreeted ? parseJson(line, replySchema) : undefined;
		const waiter = reply && waiters.get(reply.id);
		if (reply && waiter) {
			waiters.delete(reply.id);
			waiter.resolve(reply);
		} else if (!isGreeted && line === greeting) {
			isGreeted = true;
			noise = 0;
		} else {
			countNoise(line.length);
			script?.onStartUpLine(line);
		}
	}

	function onExit(exitCode: number | null): void {
		const ending = {exitCode, complaint};
		end(isGreeted ? linkLost(target, lastWords(ending)) : explainNoGreeting(target, ending));
	}

	/** A start-up file that sshd's own shell runs may read the input, or wait for some. */
	function repeatUntilAnswered(id: number, line: string): void {
		setTimeout(() => {
			if (reason || !waiters.has(id)) return;
			child.stdin.write(`${line}\n`);
			repeatUntilAnswered(id, line);
		}, 1000).unref();
	}

	function ask(request: Request, patience = usualPatience): Promise<Reply> {
		if (reason) return Promise.reject(reason);
		const id = ++lastId;
		const line = JSON.stringify({id, ...request});
		if (Buffer.byteLength(line) > longestMessage) {
			const message = `this is too large to send to ${target.name}, since a request holds at most 16 MB`;
			return Promise.reject(new ForklineError('too-large', message, 'send less; nothing was done'));
		}
		child.stdin.write(`${line}\n`);
		if (request.method === 'open') repeatUntilAnswered(id, line);
		return new Promise((resolve, reject) => waiters.set(id, {resolve, reject, beatsLeft: patience / beat}));
	}

	const longest = () => (isGreeted ? longestMessage : mostNoise);
	child.stdout.on('data', splitLines({longest, onLine, onTooLong: () => fail('it sent a line that is too long')}));
	child.stdout.on('data', () => {
		if (isGreeted) silentBeats = 0;
	});
	child.stderr.on('data', (chunk: Buffer) => {
		complaint = `${complaint}${chunk}`.slice(-4000);
		countNoise(chunk.length);
	});
	child.stdin.on('error', () => undefined);
	if (script) child.stdin.end(script.input);
	child.on('error', () => end(noSsh())).on('close', onExit);
	// Its last words may still be in the pipes, which a process that it left behind can keep open.
	child.on('exit', exitCode => setTimeout(() => setImmediate(onExit, exitCode), 200).unref());
	return {ask, ended, close: () => end(linkLost(target, 'it was closed'), true)};
}
