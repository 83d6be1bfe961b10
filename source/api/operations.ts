import {usageError} from '../errors.js';
import {attentionOperations} from './operations/attention.js';
import {carryOperations} from './operations/carry.js';
import {farOperations} from './operations/far.js';
import {forkOperations} from './operations/fork.js';
import {handoffOperations} from './operations/handoffs.js';
import {messageOperations} from './operations/messages.js';
import type {Operation, Place} from './operations/operation.js';
import {readingOperations} from './operations/reading.js';
import {requestOperations} from './operations/requests.js';
import {sessionOperations} from './operations/sessions.js';
import {startingOperations} from './operations/starting.js';
import {worktreeOperations} from './operations/worktrees.js';

/** All that `ProjectApi.call` can do. Each operation loads its feature when it is first called. */
export const operations = {
	...sessionOperations,
	...forkOperations,
	...handoffOperations,
	...messageOperations,
	...worktreeOperations,
	...readingOperations,
	...requestOperations,
	...startingOperations,
	...attentionOperations,
	...carryOperations,
	...farOperations,
};

type Operations = typeof operations;
export type OperationName = keyof Operations;
export type Input<Name extends OperationName> = Parameters<Operations[Name]['run']>[1];
export type Output<Name extends OperationName> = Awaited<ReturnType<Operations[Name]['run']>>;

/** The name and the input are checked, since they may come from another process. */
export async function runOperation<Name extends OperationName>(
	place: Place,
	name: Name,
	input: unknown,
): Promise<Output<Name>> {
	const hint = 'report this, with the output of `forkline --version`';
	if (!Object.hasOwn(operations, name)) throw usageError(`there is no operation "${name}"`, hint);
	const operation: Operation<unknown, unknown> = operations[name];
	const parsed = operation.input.safeParse(input);
	if (!parsed.success) {
		const fields = parsed.error.issues.map(({path}) => path.join('.') || 'input');
		throw usageError(`the operation "${name}" was given a bad ${fields.join(', ')}`, hint);
	}
	return (await operation.run(place, parsed.data)) as Output<Name>;
}
