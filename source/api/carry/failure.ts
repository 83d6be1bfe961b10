// How a transfer that has stopped short is put to the user.
import {explain, ForklineError} from '../../errors.js';
import type {Transfer} from '../../model/handoffs/transfer.js';

/** After these, the other machine may or may not have acted. */
export const isCut = (error: unknown) => ['unreachable', 'far-version'].includes(explain(error).code);

/** A far hint is for someone who sits there, and a transfer goes on only from here. */
export function explainStop({id}: Transfer, error: unknown): ForklineError {
	const {code, message, hint} = explain(error);
	const retry = `run \`forkline retry ${id}\``;
	if (code === 'unreachable') return new ForklineError(code, message, `${retry}; it does nothing twice`);
	if (code === 'handoff-failed' && hint.includes('--no-model'))
		return new ForklineError(code, message, `${retry}, with \`--no-model\` for a draft`);
	if (code === 'held' || hint.includes('forkline retry')) return new ForklineError(code, message, hint);
	return new ForklineError(code, message, `${hint.replace(/,? (then )?try again$/, '')}; then ${retry}`);
}

export const heldError = (id: string, machine: string) =>
	new ForklineError(
		'held',
		`${machine} has this machine among its own far machines, so it keeps the handoff as untrusted, and starts nothing`,
		`on ${machine}, read it and run \`forkline open ${id}\`; or ask for it there, with \`forkline open MACHINE:${id} --machine here\``,
	);

export const receiverError = ({id}: Transfer, machine: string, cause: string) =>
	new ForklineError('handoff-failed', `on ${machine}, ${cause}`, `run \`forkline retry ${id}\``);

export function toFailure(error: unknown): NonNullable<Transfer['failure']> {
	const {code, message, hint} = explain(error);
	return {code, message, hint};
}
