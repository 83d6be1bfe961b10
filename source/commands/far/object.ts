import * as z from 'zod/mini';
import {handoffView, messageView, sessionView} from '../../api/ssh/results/views.js';
import {ForklineError} from '../../errors.js';
import {parseJson} from '../../system/files.js';
import {idSchema as id} from '../../system/ids.js';

/** The object is checked and left as it is, so fields that a later release has added are passed on. */
const fitting = (view: z.ZodMiniType) => z.custom<object>(value => view.safeParse(value).success);

const match = z.looseObject({text: z.string()});

/** Some commands give a session or a handoff by its id alone. */
const oneOf = (view: z.ZodMiniType) => z.optional(z.nullable(z.union([id, fitting(view)])));
const listOf = (view: z.ZodMiniType) => z.optional(z.array(fitting(view)));

const objectSchema = z.looseObject({
	session: oneOf(sessionView),
	handoff: oneOf(handoffView),
	message: oneOf(messageView),
	sessions: listOf(sessionView),
	handoffs: listOf(handoffView),
	messages: listOf(messageView),
	matches: listOf(match),
});

/** Checks the `--json` object of a far command, and sets `machine` on it and on all in it that has an address. */
export function readFarObject(text: string, machine: string): Record<string, unknown> {
	const object = parseJson(text, objectSchema);
	if (!object) {
		throw new ForklineError(
			'far-version',
			`the answer of ${machine} cannot be read, so it is not known what was done there`,
			'install the same version of Forkline on both machines',
		);
	}
	const {session, handoff, message, sessions = [], handoffs = [], messages = [], matches = []} = object;
	for (const each of [object, session, handoff, message, ...sessions, ...handoffs, ...messages, ...matches]) {
		if (each && typeof each === 'object') Object.assign(each, {machine});
	}
	return object;
}
