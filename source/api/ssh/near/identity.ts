// Whether the far end of a link is the machine and the project that the user added.
import {ForklineError} from '../../../errors.js';
import {type Machine, readOwnId} from '../../../store/machines.js';
import type {Opened} from './connection.js';
import {addCommand, type Target} from './failures.js';

export function refuseThisMachine({name}: Target, {machine}: Opened): void {
	if (machine.id !== readOwnId()) return;
	throw new ForklineError(
		'same-machine',
		`${name} is this machine, or has the same state folder`,
		'if its home folder is shared with this one, set FORKLINE_HOME there; if it is a copy, remove machine.json from its state folder',
	);
}

export function requireSameMachine(machine: Machine, opened: Opened): void {
	const {name, path} = machine;
	refuseThisMachine(machine, opened);
	if (opened.machine.id !== machine.id) {
		throw new ForklineError(
			'machine-changed',
			`${name} is not the machine that was added, or has lost its state folder`,
			`if that is as it should be, run \`${addCommand(machine)}\``,
		);
	}
	if (opened.root === null) {
		const hint = `run \`${addCommand(machine)} --path FOLDER\` with the project's folder there`;
		throw new ForklineError('far-project-missing', `${name} has no folder ${path}`, hint);
	}
}
