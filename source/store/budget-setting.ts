import * as z from 'zod/mini';

/** With neither field, the budget is off. */
type Budget = {tokens?: number; share?: number};

const amountAndUnit = /^(\d+(?:\.\d+)?) ?(k|m|%)?$/i;
const thousandsSeparator = /(?<=\d)[,_](?=\d{3})/g;
const multipliers: Record<string, number> = {k: 1e3, m: 1e6};

/** Reads `off`, a number of tokens such as `200k`, or a share of the window such as `25%` or `0.25`. */
export function parseBudget(given: string | number): Budget | undefined {
	const text = String(given).trim().replace(thousandsSeparator, '');
	if (/^(off|0)$/i.test(text)) return {};
	const match = amountAndUnit.exec(text);
	if (!match) return undefined;
	const [, digits, unit = ''] = match;
	const amount = Number(digits);
	if (unit === '%') return amount > 0 && amount <= 100 ? {share: amount / 100} : undefined;
	if (unit === '' && amount < 1) return {share: amount};
	const tokens = amount * (multipliers[unit.toLowerCase()] ?? 1);
	return tokens >= 1 ? {tokens} : undefined;
}

export const budgetSchema = () =>
	z.union([z.string(), z.number()]).check(z.refine(given => parseBudget(given) !== undefined));

function limitInTokens({tokens, share}: Budget, window: number | undefined): number | undefined {
	if (tokens !== undefined) return tokens;
	return share && window ? share * window : undefined;
}

/** 0 within the budget, 1 past it, 2 at a quarter over. */
export function budgetLevel(budget: Budget, used: number, window: number | undefined): number {
	const limit = limitInTokens(budget, window);
	if (!limit || used <= limit) return 0;
	return used >= limit * 1.25 ? 2 : 1;
}
