// The near end of a link: one ssh process, with a Forkline at its far end.
import {spawn} from 'node:child_process';
import {createInterface} from 'node:readline';
import {ForklineError} from '../../errors.js';
import {type Machine, ownIdentity} from '../../store/machines.js';
import {parseJson} from '../../system/files.js';
import {greeting, type Opened, openedSchema, protocol, type Request, replySchema} from './protocol.js';
import {linkCommand} from './ssh-command.js';

export type Link = {
	opened: Opened;
	/** Throws `unreachable` if the link is lost. The far side may have acted all the same. */
	ask(request: Request): Promise<unknown>;
	close(): void;
};

type Listeners = {onEvent?: (event: unknown) => void; onLost?: (error: ForklineError) => void};

type Waiter = {resolve: (result: unknown) => void; reject: (error: Error) => void};

export async function openLink(machine: Omit<Machine, 'id'>, {onEvent, onLost}: Listeners = {}): Promise<Link> {
	const from = await ownIdentity();
	const {program, args} = linkCommand(machine);
	const child = spawn(program, args);
	const waiters = new Map<number, Waiter>();
	let lastId = 0;
	let complaint = '';
	let isGreeted = false;
	let lost: ForklineError | undefined;

	function lose(): void {
		if (lost) return;
		const cause = complaint.trim().split('\n').at(-1) || 'the link was lost';
		lost = new ForklineError('unreachable', `${machine.name} cannot be reached: ${cause}`, 'try again');
		for (const waiter of waiters.values()) waiter.reject(lost);
		onLost?.(lost);
	}

	function onLine(line: string): void {
		if (!isGreeted) {
			isGreeted = line === greeting;
			return;
		}
		const reply = parseJson(line, replySchema);
		if (!reply) return;
		if (!('id' in reply)) return void onEvent?.(reply.event);
		const waiter = waiters.get(reply.id);
		waiters.delete(reply.id);
		if ('error' in reply) waiter?.reject(new ForklineError(reply.error.code, reply.error.message, reply.error.hint));
		else waiter?.resolve(reply.result);
	}

	function ask(request: Request): Promise<unknown> {
		if (lost) return Promise.reject(lost);
		const id = ++lastId;
		child.stdin.write(`${JSON.stringify({id, ...request})}\n`);
		return new Promise((resolve, reject) => waiters.set(id, {resolve, reject}));
	}

	function close(): void {
		child.kill();
		// A shared connection outlives this ssh, and would keep the pipes open.
		for (const pipe of child.stdio) pipe?.destroy();
	}

	child.on('error', lose).on('exit', lose);
	child.stdin.on('error', () => undefined);
	child.stderr.on('data', chunk => {
		complaint = `${complaint}${chunk}`.slice(-2000);
	});
	createInterface({input: child.stdout}).on('line', onLine);
	try {
		return {opened: openedSchema.parse(await ask({method: 'open', protocol, path: machine.path, from})), ask, close};
	} catch (error) {
		close();
		throw error;
	}
}
