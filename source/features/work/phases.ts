import {join} from 'node:path';
import * as z from 'zod/mini';
import {ForklineError} from '../../errors.js';
import {tryStat} from '../../system/files.js';
import {readUsersJson} from '../../system/json-file.js';

export const aspects = ['code', 'dependencies', 'config', 'environment', 'base branch'] as const;
export type Aspect = (typeof aspects)[number];

/** `staleOn` is what its evidence rests on. */
export const phaseSchema = z.object({name: z.string(), staleOn: z.array(z.enum(aspects))});
export type Phase = z.infer<typeof phaseSchema>;

/** The code is meant to change after a plan and during the work, so only what judges the code can go stale. */
const usualPhases: Phase[] = [
	{name: 'INTAKE', staleOn: []},
	{name: 'PLAN', staleOn: []},
	{name: 'IMPLEMENT', staleOn: []},
	{name: 'VERIFY', staleOn: [...aspects]},
	{name: 'REVIEW', staleOn: ['code', 'dependencies', 'config', 'base branch']},
	{name: 'PR', staleOn: []},
	{name: 'PR_REVIEW', staleOn: ['code', 'dependencies', 'config']},
];

/** A phase's name as it is stored: `pr review` gives `PR_REVIEW`. */
export const phaseName = (text: string) =>
	text
		.normalize('NFKC')
		.trim()
		.toUpperCase()
		.replace(/[\s-]+/g, '_');

const aspectSchema = z.pipe(z.string().check(z.trim(), z.toLowerCase()), z.enum(aspects));
const fileSchema = z
	.array(z.union([z.string(), z.strictObject({name: z.string(), staleOn: z.optional(z.array(aspectSchema))})]))
	.check(z.minLength(1));

/** A phase that does not say what it rests on is like the usual phase of its name, or else rests on everything. */
function toPhase(entry: z.infer<typeof fileSchema>[number]): Phase {
	const given = typeof entry === 'string' ? {name: entry} : entry;
	const name = phaseName(given.name);
	const usual = usualPhases.find(phase => phase.name === name);
	return {name, staleOn: given.staleOn ?? usual?.staleOn ?? [...aspects]};
}

function findBadName(names: string[]): string | undefined {
	return names.find((name, index) => {
		const isRepeated = names.indexOf(name) < index;
		return isRepeated || name === 'DONE' || !/^[\p{L}\p{N}_]+$/u.test(name);
	});
}

/** The project's own phases, which are names and nothing that runs; or else the usual ones. */
export function readPhases(root: string): Phase[] {
	const path = join(root, '.forkline', 'phases.json');
	if (!tryStat(path)?.isFile()) return usualPhases;
	const refuse = (cause: string) =>
		new ForklineError('bad-phases', `${path} ${cause}`, 'write it like ["plan", {"name": "qa", "staleOn": ["code"]}]');
	const parsed = fileSchema.safeParse(readUsersJson(path, refuse));
	if (!parsed.success) {
		const index = parsed.error.issues[0]?.path[0];
		throw refuse(index === undefined ? 'is not a list of phases' : `has a bad phase at place ${Number(index) + 1}`);
	}
	const phases = parsed.data.map(toPhase);
	const bad = findBadName(phases.map(({name}) => name));
	if (bad === undefined) return phases;
	throw refuse(`has the phase "${bad}"; each needs a name of its own, of letters and digits, other than DONE`);
}
