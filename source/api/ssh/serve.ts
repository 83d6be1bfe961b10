// The far end of a link. It lives as long as its standard input is open.
import {createInterface} from 'node:readline';
import * as z from 'zod/mini';
import {version} from '../../build.js';
import {explain, usageError} from '../../errors.js';
import {ownIdentity} from '../../store/machines.js';
import {openProject} from '../../store/project.js';
import {parseJson} from '../../system/files.js';
import {openLocalApi} from '../local.js';
import type {Place} from '../operations/operation.js';
import {runOperation} from '../operations.js';
import type {OperationName} from '../project-api.js';
import {greeting, type Opened, type Request, requestSchema} from './protocol.js';

const send = (reply: object) => void process.stdout.write(`${JSON.stringify(reply)}\n`);

async function open({path, from}: Extract<Request, {method: 'open'}>): Promise<Place> {
	const project = openProject(path);
	return {project, folder: project.root, peer: from};
}

export async function serve(): Promise<void> {
	let opening: Promise<Place> | undefined;
	let stopWatching: (() => void) | undefined;

	async function answer(request: Request): Promise<unknown> {
		if (request.method === 'open') opening = open(request);
		if (!opening) throw usageError('no project has been opened', 'report this');
		const place = await opening;
		const api = openLocalApi(place.project, place.folder);
		switch (request.method) {
			case 'open':
				return {version, root: place.project.root, machine: await ownIdentity()} satisfies Opened;
			case 'overview':
				return api.overview();
			case 'watch':
				stopWatching?.();
				stopWatching = request.on ? api.watch(event => send({event})) : undefined;
				return null;
			case 'isAtPrompt':
				return api.isAtPrompt(request.session);
			case 'call':
				return runOperation(place, request.operation as OperationName, request.input);
		}
	}

	async function reply(line: string): Promise<void> {
		const id = parseJson(line, z.object({id: z.int()}))?.id;
		try {
			send({id, result: await answer(requestSchema.parse(JSON.parse(line)))});
		} catch (error) {
			const {code, message, hint} = explain(error);
			send({id, error: {code, message, hint}});
		}
	}

	// What was begun is finished, even if nobody is left to hear of it.
	process.stdout.on('error', () => undefined).write(`\n${greeting}\n`);
	for await (const line of createInterface({input: process.stdin})) void reply(line);
	stopWatching?.();
}
