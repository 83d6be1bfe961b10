import * as z from 'zod/mini';
import {usageError} from '../../errors.js';

export const parseCount = (flag: string) => (text: string) => {
	const value = z.int().check(z.positive()).safeParse(Number(text)).data;
	if (value === undefined)
		throw usageError(`"${text}" is not a whole number above zero`, `write it like \`${flag} 3\``);
	return value;
};
