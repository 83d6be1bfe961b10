import * as z from 'zod/mini';

export const idSchema = z.string().check(z.regex(/^[a-z][a-z0-9]{7}$/));

const pick = (alphabet: string) => alphabet[Math.floor(Math.random() * alphabet.length)];

/** Eight characters that are easy to tell apart, and no secret. None starts with `x`, which marks an id made from a pid. */
export function newId(): string {
	const rest = Array.from({length: 7}, () => pick('abcdefghjkmnpqrstuvwxyz23456789'));
	return pick('abcdefghjkmnpqrstuvwyz') + rest.join('');
}
