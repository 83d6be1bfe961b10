import * as z from 'zod/mini';
import type {Identity} from '../../store/machines.js';
import type {Project} from '../../store/project.js';

/** A project, and the folder in it that the user works from. A `peer` is another machine that asks through ssh. */
export type Place = {project: Project; folder: string; peer?: Identity};

/** One thing that can be asked of a project. Its result is JSON, so it is `null` where there is nothing to say. */
export type Operation<Input, Output> = {
	input: z.ZodMiniType<Input>;
	run(place: Place, input: Input): Promise<Output>;
};

export const defineOperation = <Input, Output>(
	input: z.ZodMiniType<Input>,
	run: (place: Place, input: Input) => Promise<Output>,
): Operation<Input, Output> => ({input, run});

export const noInput = z.object({});
export const sessionInput = z.object({session: z.string()});
export const handoffInput = z.object({handoff: z.string()});
export const optionalText = z.optional(z.string());
