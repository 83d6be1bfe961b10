import {parse} from 'shell-quote';
import {usageError} from '../errors.js';

/** Splits a line into arguments by a shell's rules for quotes. Nothing is expanded or run. */
export function splitWords(line: string): string[] {
	return parse(line, name => `$${name}`).map(word => {
		if (typeof word === 'string') return word;
		if ('pattern' in word) return word.pattern;
		throw usageError(`"${line}" holds shell syntax, and no shell runs it`, 'put that part in quotes');
	});
}
