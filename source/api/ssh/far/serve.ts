// The far end of a link. It takes requests as long as its standard input is open, and then finishes what it has begun.
import {homedir} from 'node:os';
import * as z from 'zod/mini';
import {version} from '../../../build.js';
import {explain, ForklineError} from '../../../errors.js';
import {ownIdentity} from '../../../store/machines.js';
import {openProject} from '../../../store/project.js';
import {attempt, tryStat} from '../../../system/files.js';
import {openLocalApi} from '../../local.js';
import type {Place} from '../../operations/operation.js';
import {resolveTypedPath} from '../../operations/typed-path.js';
import {operations, runOperation} from '../../operations.js';
import type {OperationName, ProjectApi} from '../../project-api.js';
import {closeAllStreams} from '../../streams.js';
import {splitLines} from '../lines.js';
import type {Opened} from '../near/connection.js';
import {beat, greeting, longestMessage, notUnderstood, protocol, type Request, requestSchema} from '../protocol.js';
import {localOnly} from '../results/fields.js';
import {trimOverview} from './sparing-watch.js';
import {startWatch} from './watch.js';

const idSchema = z.object({id: z.int()});

const refusal = (cause: string) =>
	new ForklineError(notUnderstood, cause, 'install the same Forkline on both machines');

const send = (line: string) => void process.stdout.write(`${line}\n`);

async function call(place: Place, name: string, input: unknown): Promise<unknown> {
	if (!Object.hasOwn(operations, name)) throw refusal('there is no such operation');
	const operation = name as OperationName;
	const {results} = await import('../results/all.js');
	if (results[operation] === localOnly) throw refusal('that operation is not for another machine');
	if (!operations[operation].input.safeParse(input).success) throw refusal('the input does not fit the operation');
	return runOperation(place, operation, input);
}

function encodeReply(id: number, outcome: {result: unknown} | {error: unknown}): string {
	if ('error' in outcome) {
		const {code, message, hint} = explain(outcome.error);
		return JSON.stringify({id, error: {code, message: message.slice(0, 20_000), hint}});
	}
	const line = JSON.stringify({id, result: outcome.result ?? null});
	if (Buffer.byteLength(line) <= longestMessage) return line;
	const cause = 'the answer is larger than the 16 MB that can be sent to another machine';
	return encodeReply(id, {error: new ForklineError('too-large', cause, 'look at it with `forkline`')});
}

export function serve(): void {
	let project: {place: Place; api: ProjectApi} | undefined;
	let watch: ReturnType<typeof startWatch> | undefined;

	async function open(request: Extract<Request, {method: 'open'}>): Promise<Opened> {
		const folder = resolveTypedPath(homedir(), request.path);
		const found = tryStat(folder)?.isDirectory() ? openProject(folder) : undefined;
		if (found) project ??= {place: {project: found, folder: found.root, peer: request.from}, api: openLocalApi(found)};
		return {protocol, version, root: found?.root ?? null, machine: await ownIdentity(), now: Date.now()};
	}

	async function answer(given: unknown): Promise<unknown> {
		const opening = z.object({method: z.literal('open'), protocol: z.int()}).safeParse(given).data;
		if (opening && opening.protocol !== protocol) return {protocol, version};
		const request = requestSchema.safeParse(given).data;
		if (!request) throw refusal('the request cannot be read');
		if (request.method === 'open') return open(request);
		if (request.method === 'inspect') return (await import('../add-machine/inspect.js')).inspect(project?.api.root);
		if (!project) throw refusal('no project has been opened');
		const {place, api} = project;
		switch (request.method) {
			case 'overview':
				return request.recentOnly ? trimOverview(await api.overview({recentOnly: true})) : api.overview();
			case 'watch':
				if (request.isFirst) stopWatching();
				watch ??= startWatch(place);
				return watch.next();
			case 'unwatch':
				return stopWatching();
			case 'isAtPrompt':
				return api.isAtPrompt(request.session);
			case 'ticket':
				return (await import('./tickets.js')).issueTicket(place.project, request.request, request.terminal);
			case 'call':
				return call(place, request.operation, request.input);
		}
	}

	function stopWatching(): void {
		watch?.stop();
		watch = undefined;
	}

	function onLine(line: string): void {
		const given = attempt((): unknown => JSON.parse(line));
		const id = idSchema.safeParse(given).data?.id;
		if (id === undefined) return;
		answer(given)
			.then(result => encodeReply(id, {result}))
			.catch(error => encodeReply(id, {error}))
			.then(send);
	}

	const timer = setInterval(send, beat, '');
	const stopReading = () => void process.stdin.destroy();
	// What was begun is finished, even if nobody is left to hear of it.
	process.on('SIGHUP', stopReading);
	process.stderr.on('error', () => undefined);
	process.stdout.on('error', stopReading);
	send(`\n${greeting}`);
	process.stdin.on('data', splitLines({longest: () => longestMessage, onLine, onTooLong: stopReading}));
	process.stdin.on('error', stopReading).on('close', () => {
		clearInterval(timer);
		stopWatching();
		void closeAllStreams();
	});
}
