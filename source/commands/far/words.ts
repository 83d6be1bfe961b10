import type {Command, Option} from 'commander';
import {usageError} from '../../errors.js';

const listPath = (command: Command): string[] => (command.parent ? [...listPath(command.parent), command.name()] : []);

/** Such as `handoff show`. */
export const fullName = (command: Command) => listPath(command).join(' ');

function writeOption(option: Option, value: unknown): string[] {
	if (option.negate || option.isBoolean()) return [`${option.long}`];
	return [value].flat().map(each => `${option.long}=${each}`);
}

const needsThisMachine = ({flags, long}: Option) => flags.includes('<file>') || long === '--edit';

type Changes = {operands?: string[]; options?: Record<string, string>};

/** A parsed command as arguments again, for another machine. `--machine` and `--json` are left out. */
export function farWords(command: Command, {operands = command.args, options = {}}: Changes = {}): string[] {
	const given = command.options.filter(option => command.getOptionValueSource(option.attributeName()) === 'cli');
	const local = given.find(needsThisMachine);
	if (local) {
		throw usageError(
			`${local.long} works only on the machine that it is typed on`,
			'leave it out, or run the command on that machine',
		);
	}
	const flags = given
		.filter(({long}) => long !== '--machine' && long !== '--json')
		.flatMap(option => {
			const name = option.attributeName();
			return writeOption(option, options[name] ?? command.getOptionValue(name));
		});
	return [...listPath(command), ...flags, '--', ...operands];
}
