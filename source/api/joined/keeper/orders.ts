// What the screen and its keeper say to each other. Both are the same build, so neither checks the other.
import type {Machine} from '../../../store/machines.js';
import type {OperationName} from '../../operations.js';
import type {TerminalRequest} from '../../ssh/terminal-request.js';
import type {FarState} from '../far-state.js';

export type Question =
	| {kind: 'call'; operation: OperationName; input: unknown}
	| {kind: 'terminal'; request: TerminalRequest}
	| {kind: 'send'; session: string; text: string}
	| {kind: 'withdraw'; message: string};

export type Order =
	/** From now on, these are the project's machines. */
	| {type: 'follow'; root: string; store: string; machines: Machine[]}
	| {type: 'ask'; id: number; store: string; machine: string; question: Question};

export type Report =
	| {type: 'state'; store: string; state: FarState}
	| {type: 'problem'; store: string; message: string; hint: string}
	| {type: 'result'; id: number; result: unknown}
	| {type: 'error'; id: number; code: string; message: string; hint: string};
