import * as z from 'zod/mini';

const pattern = /^(\d+(?:\.\d+)?) ?(k|m|%)?$/i;

/** A number of tokens, or a share of the window; nothing for what is neither. */
export function parseBudget(given: string | number): {tokens?: number; share?: number} | undefined {
	const text = String(given)
		.trim()
		.replace(/(?<=\d)[,_](?=\d{3})/g, '');
	if (/^(off|0)$/i.test(text)) return {};
	const [, digits, unit = ''] = pattern.exec(text) ?? [];
	const amount = Number(digits);
	if (unit === '%') return amount > 0 && amount <= 100 ? {share: amount / 100} : undefined;
	if (unit === '' && amount < 1) return {share: amount};
	const tokens = amount * ({k: 1e3, m: 1e6}[unit.toLowerCase()] ?? 1);
	return tokens >= 1 ? {tokens} : undefined;
}

export const budgetSchema = () =>
	z.union([z.string(), z.number()]).check(z.refine(given => parseBudget(given) !== undefined));

/** 0 within the budget, 1 past it, 2 at a quarter over. */
export function budgetLevel(
	budget: {tokens?: number; share?: number},
	used: number,
	window: number | undefined,
): number {
	const limit = budget.tokens ?? (budget.share && window && budget.share * window);
	if (!limit || used <= limit) return 0;
	return used >= limit * 1.25 ? 2 : 1;
}
