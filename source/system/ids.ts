import * as z from 'zod/mini';

export const idSchema = z.string().check(z.regex(/^[a-z][a-z0-9]{7}$/));

const pick = (alphabet: string) => alphabet[Math.floor(Math.random() * alphabet.length)];

/** Eight characters that are easy to tell apart. Ids are names, not secrets. None starts with `x`: see `runOfPid`. */
export function newId(): string {
	const rest = Array.from({length: 7}, () => pick('abcdefghjkmnpqrstuvwxyz23456789'));
	return pick('abcdefghjkmnpqrstuvwyz') + rest.join('');
}
