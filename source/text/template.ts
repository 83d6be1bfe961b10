/** Fills `{name}` in one pass, so that a value that itself holds braces stays text. */
export function fill(template: string, values: Readonly<Record<string, string>>): string {
	return template.replace(/\{(\w+)\}/g, (whole, name: string) =>
		Object.hasOwn(values, name) ? String(values[name]) : whole,
	);
}

export const count = (amount: number, noun: string, plural = `${noun}s`) =>
	`${String(amount).replace(/\B(?=(\d{3})+$)/g, ',')} ${amount === 1 ? noun : plural}`;

/** A word as it must be typed at a shell, for a hint that shows a command. */
export const quoteForShell = (word: string) =>
	/^[\p{L}\p{N}_./@:=+-]+$/u.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`;
