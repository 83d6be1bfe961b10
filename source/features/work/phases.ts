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

/** The project's own phases, which are names and nothing that runs; or else the usual ones. */
export function readPhases(root: string): Phase[] {
	const path = join(root, '.forkline', 'phases.json');
	if (!tryStat(path)?.isFile()) return usualPhases;
	const refuse = (cause: string) =>
		new ForklineError('bad-phases', `${path} ${cause}`, 'write it like ["plan", {"name": "qa", "staleOn": ["code"]}]');
	const {data, error} = fileSchema.safeParse(readUsersJson(path, refuse));
	const [entry] = error?.issues[0]?.path ?? [];
	if (!data)
		throw refuse(entry === undefined ? 'is not a list of phases' : `has a bad phase at place ${Number(entry) + 1}`);
	const phases = data.map((entry): Phase => {
		const name = phaseName(typeof entry === 'string' ? entry : entry.name);
		const given = typeof entry === 'string' ? undefined : entry.staleOn;
		return {name, staleOn: given ?? usualPhases.find(usual => usual.name === name)?.staleOn ?? [...aspects]};
	});
	const names = phases.map(({name}) => name);
	const bad = names.find(
		(name, index) => !/^[\p{L}\p{N}_]+$/u.test(name) || name === 'DONE' || names.indexOf(name) < index,
	);
	if (bad === undefined) return phases;
	throw refuse(`has the phase "${bad}"; each needs a name of its own, of letters and digits, other than DONE`);
}
