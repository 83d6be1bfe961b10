import * as z from 'zod/mini';
import {ForklineError} from '../../errors.js';
import {parseJson} from '../../system/files.js';
import {idSchema as id} from '../../system/ids.js';

const item = z.looseObject({id});
const match = z.looseObject({text: z.string()});

/** Some commands give a session or a handoff by its id alone. Fields that a later release has added are passed on. */
const itemOrId = z.optional(z.nullable(z.union([item, id])));
const items = z.optional(z.array(item));

const objectSchema = z.looseObject({
	session: itemOrId,
	handoff: itemOrId,
	message: z.optional(item),
	sessions: items,
	handoffs: items,
	messages: items,
	matches: z.optional(z.array(match)),
});

/** Checks the `--json` object of a far command, and sets `machine` on it and on all in it that has an address. */
export function readFarObject(text: string, machine: string): Record<string, unknown> {
	const object = parseJson(text, objectSchema);
	if (!object) {
		throw new ForklineError(
			'bad-reply',
			`${machine} gave an answer that cannot be read`,
			`run \`forkline doctor\` on ${machine}`,
		);
	}
	const {session, handoff, message, sessions = [], handoffs = [], messages = [], matches = []} = object;
	for (const each of [object, session, handoff, message, ...sessions, ...handoffs, ...messages, ...matches]) {
		if (each && typeof each === 'object') Object.assign(each, {machine});
	}
	return object;
}
