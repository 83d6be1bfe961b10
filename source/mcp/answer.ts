import * as z from 'zod/mini';
import {explain} from '../errors.js';

type Tools = typeof import('./tools.js');

export const described = <Schema extends z.ZodMiniType>(schema: Schema, description: string) =>
	schema.check(z.describe(description));

/** Claude waits for this server as it starts, so the actions are loaded at the first call. */
export async function answer(step: (tools: Tools) => Promise<string>) {
	try {
		return {content: [{type: 'text' as const, text: await step(await import('./tools.js'))}]};
	} catch (error) {
		const {message, hint} = explain(error);
		return {isError: true, content: [{type: 'text' as const, text: `Refused: ${message}. Next: ${hint}.`}]};
	}
}
