// The two machines of a transfer. Either may be this one, and both may be the same.

import {explain, ForklineError, LinkLost} from '../../../errors.js';
import type {Transfer} from '../../../model/handoffs/transfer.js';
import {call, type Operation, type Origin} from '../../../operation.js';
import {findMachine, type Identity, type Machine, ownIdentity} from '../../../store/machines.js';
import type {Route} from '../input.js';

export type End = {
	/** In a sentence. */
	name: string;
	/** None, for this one. */
	machine?: Machine;
	identify(): Promise<Identity>;
	call<Input, Output>(step: Operation<Input, Output, never>, input: NoInfer<Input>): Promise<Output>;
};

/** With `isCarried`, the ends are two machines. */
export type Ends = {source: End; destination: End; isCarried: boolean};

function openEnd(origin: Origin, name: string | null): End {
	if (name === null)
		return {name: 'this machine', identify: ownIdentity, call: (step, input) => call(origin, undefined, step, input)};
	const machine = findMachine(origin.project, name);
	function adviseRepeating(error: unknown): never {
		if (!(error instanceof LinkLost)) throw error;
		throw new ForklineError(error.code, error.message, 'run the same command again; it does nothing twice');
	}
	return {
		name,
		machine,
		identify: async () => ({id: machine.id, label: (await origin.remotes.connect(machine)).label}),
		call: (step, input) => call(origin, machine, step, input).catch(adviseRepeating),
	};
}

export const openEnds = (origin: Origin, {from, to}: Route): Ends => ({
	source: openEnd(origin, from),
	destination: openEnd(origin, to),
	isCarried: from !== to,
});

/** After these, the other machine may or may not have acted. */
export const isCut = (error: unknown) => ['unreachable', 'far-version'].includes(explain(error).code);

/** A remote hint is for someone who sits there, and a transfer goes on only from here. */
export function explainStop({id}: Transfer, error: unknown): ForklineError {
	const {code, message, hint, advice} = explain(error);
	const namesRetry = advice.parts.some(part => typeof part !== 'string' && part.operation === 'retry');
	const retry = `run \`forkline retry ${id}\``;
	if (code === 'unreachable') return new ForklineError(code, message, `${retry}; it does nothing twice`);
	if (code === 'handoff-failed' && hint.includes('--no-model'))
		return new ForklineError(code, message, `${retry}, with \`--no-model\` for a draft`);
	if (code === 'held' || namesRetry) return new ForklineError(code, message, advice);
	return new ForklineError(code, message, `${hint}; to go on, ${retry}`);
}

export const heldError = (id: string, machine: string) =>
	new ForklineError(
		'held',
		`${machine} has this machine among its own machines, so it keeps the handoff as untrusted, and starts nothing`,
		`on ${machine}, read it and run \`forkline open ${id}\`; or ask for it there, with \`forkline open MACHINE:${id} --machine here\``,
	);

export const receiverError = ({id}: Transfer, machine: string, cause: string) =>
	new ForklineError('handoff-failed', `on ${machine}, ${cause}`, `run \`forkline retry ${id}\``);

/** As a transfer stores it. */
export function toStoredFailure(error: unknown): NonNullable<Transfer['failure']> {
	const {code, message, hint} = explain(error);
	return {code, message, hint};
}
