// A command that another machine has relayed prints for the user who sits there.
import type {Asker} from '../../api/relay/order.js';

let asker: Asker | undefined;

export const getAsker = () => asker;

export function setAsker(given: Asker): void {
	asker = given;
}

/** A name or an id, as the reader would type it. */
export const addressed = (name: string) => (asker ? `${asker.machine}:${name}` : name);

export const printsToTerminal = () => asker?.hasTerminal ?? Boolean(process.stdout.isTTY);
