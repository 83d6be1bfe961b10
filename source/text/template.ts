import quote from 'shell-quote/quote.js';

/** Fills `{name}` in one pass, so that a value that itself holds braces stays text. */
export function fill(template: string, values: Readonly<Record<string, string>>): string {
	return template.replace(/\{(\w+)\}/g, (whole, name: string) =>
		Object.hasOwn(values, name) ? String(values[name]) : whole,
	);
}

/** `toLocaleString` would do the same, but is slow to load. */
const withThousands = (amount: number) => String(amount).replace(/\B(?=(\d{3})+$)/g, ',');

/** An amount with its noun, such as "1 file" or "1,200 files". */
export const count = (amount: number, noun: string, plural = `${noun}s`) =>
	`${withThousands(amount)} ${amount === 1 ? noun : plural}`;

/** A word as it must be typed at a shell. */
export const quoteForShell = (word: string) => quote([word]);
