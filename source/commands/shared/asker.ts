// A command that another machine has relayed prints for the user who sits there.
import type {Asker, Question} from '../../api/relay/order.js';

let asker: Asker | undefined;

export const getAsker = () => asker;

export function setAsker(given: Asker): void {
	asker = given;
}

/** A name or an id, as the reader would type it. */
export const addressed = (name: string) => (asker ? `${asker.machine}:${name}` : name);

/** What the reader must add to a command that takes `--machine`, to run it on this machine. */
export const machineFlag = () => (asker ? ` --machine ${asker.machine}` : '');

/** Ends a relayed command that cannot go on without a yes. */
export class QuestionForAsker extends Error {
	constructor(readonly question: Question) {
		super(question.text);
	}
}

export const printsToTerminal = () => asker?.hasTerminal ?? Boolean(process.stdout.isTTY);
