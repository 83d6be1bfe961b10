import {ForklineError} from '../errors.js';
import {splitAddress} from '../store/machines.js';
import type {Project} from '../store/project.js';
import {readJournal} from './journal.js';

/** Reads what the user typed for a session or a handoff. It throws for a far address that is also a local session's name. */
export function readAddress(project: Project, text: string): ReturnType<typeof splitAddress> {
	const address = splitAddress(project, text);
	if (!address.machine) return address;
	const namesake = Object.values(readJournal(project).sessions).find(({name, hidden}) => name === text && !hidden);
	if (!namesake) return address;
	throw new ForklineError(
		'ambiguous',
		`"${text}" is the name of a session here, and also an address on ${address.machine.name}`,
		`use an id, or rename the one here: \`forkline rename ${namesake.id} NAME\``,
	);
}
