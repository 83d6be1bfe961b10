// The two machines of a transfer. Either may be this one, and both may be the same.
import {explain, ForklineError} from '../../errors.js';
import type {Transfer} from '../../model/handoffs/transfer.js';
import {findMachine, type Identity, ownIdentity} from '../../store/machines.js';
import type {Operation, Place} from '../operations/operation.js';
import {type FarApi, openFarApi} from '../ssh/far-api.js';
import {destinationSteps} from './destination-steps.js';
import {sourceSteps} from './source-steps.js';

const steps = {...sourceSteps, ...destinationSteps};

type Steps = typeof steps;
type Input<Name extends keyof Steps> = Parameters<Steps[Name]['run']>[1];
type Output<Name extends keyof Steps> = Awaited<ReturnType<Steps[Name]['run']>>;

export type End = {
	/** In a sentence. */
	name: string;
	far?: FarApi;
	identify(): Promise<Identity>;
	call<Name extends keyof Steps>(step: Name, input: Input<Name>): Promise<Output<Name>>;
};

export type Route = Pick<Transfer, 'from' | 'to'>;

/** With `isCarried`, the ends are two machines. */
export type Ends = {source: End; destination: End; isCarried: boolean};

function openNearEnd(place: Place): End {
	return {
		name: 'this machine',
		identify: ownIdentity,
		async call<Name extends keyof Steps>(name: Name, input: Input<Name>): Promise<Output<Name>> {
			const step: Operation<unknown, unknown> = steps[name];
			return (await step.run(place, input)) as Output<Name>;
		},
	};
}

/** The link's own errors name the machine already. */
function sayWhere(error: unknown, machine: string): ForklineError {
	const {code, message, hint} = explain(error);
	const isOfLink = code === 'unreachable' || code.startsWith('far-') || message.startsWith(`${machine} `);
	const next = message.startsWith('the link to') ? 'run the same command again; it does nothing twice' : hint;
	return new ForklineError(code, isOfLink ? message : `on ${machine}, ${message}`, next);
}

function openFarEnd({project}: Place, name: string): End {
	const far = openFarApi(findMachine(project, name));
	const call = far.call as End['call'];
	return {
		name,
		far,
		identify: async () => ({id: far.machine.id, label: (await far.connect()).machine.label.slice(0, 255)}),
		call: (step, input) => call(step, input).catch(error => Promise.reject(sayWhere(error, name))),
	};
}

/** A link is opened when it is first needed, and closed after `use`. */
export async function withEnds<T>(place: Place, {from, to}: Route, use: (ends: Ends) => Promise<T>): Promise<T> {
	const open = (name: string | null) => (name === null ? openNearEnd(place) : openFarEnd(place, name));
	const source = open(from);
	const destination = from === to ? source : open(to);
	try {
		return await use({source, destination, isCarried: from !== to});
	} finally {
		source.far?.close();
		destination.far?.close();
	}
}
