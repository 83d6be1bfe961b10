// A far machine's refusal travels as a result. So whatever a call throws, it is unknown whether the far side acted.
import * as z from 'zod/mini';
import {explain, ForklineError} from '../../errors.js';
import {addressError} from './hints.js';

export const refusalSchema = z.object({code: z.string(), message: z.string(), hint: z.string()});
export type Refusal = z.infer<typeof refusalSchema>;

export function toRefusal(error: unknown): {refusal: Refusal} {
	const {code, message, hint} = explain(error);
	return {refusal: {code, message, hint}};
}

export const fromRefusal = ({code, message, hint}: Refusal, machine: string) =>
	addressError(new ForklineError(code, message, hint), machine);
