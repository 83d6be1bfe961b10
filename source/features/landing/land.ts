import * as z from 'zod/mini';
import {ForklineError} from '../../errors.js';
import {MergeConflict} from '../../git/merge.js';
import {argument, machineField, operation, type Shell, toggle, yesField} from '../../operation.js';
import * as safe from '../../remote/schemas.js';
import {quoteForShell} from '../../text/template.js';
import {send} from '../messages/send.js';
import {worktreeSchema} from '../worktrees/list.js';
import {readWorktreeName} from '../worktrees/remove.js';
import {describeIgnored} from '../worktrees/text.js';
import {type Landing, landWorktree, planLanding, type ShownPlan} from './merge.js';
import type {LandingPlan} from './plan.js';
import {
	describeConflict,
	describeLanding,
	describePlan,
	findSessionToTell,
	listSome,
	writeConflictMessage,
} from './text.js';

const many = 100_000;
const names = () => safe.list(safe.line, many);

const planSchema = () =>
	z.object({
		worktree: worktreeSchema(),
		branch: safe.line,
		tip: safe.line,
		base: safe.line,
		baseTip: safe.line,
		checkout: safe.orNull(safe.line),
		commits: names(),
		files: safe.list(z.object({status: safe.line, path: safe.line}), many),
		tree: safe.orNull(safe.line),
		conflicts: names(),
		possibleConflicts: names(),
		ignored: names(),
		sessions: safe.list(
			z.object({
				id: safe.id,
				name: safe.line,
				takesMessages: safe.flag,
				takesLines: safe.flag,
				hasBackground: safe.flag,
			}),
		),
		baseSessions: names(),
		stamp: safe.text,
	});

const landingSchema = () =>
	z.object({
		worktree: worktreeSchema(),
		commit: safe.line,
		base: safe.line,
		removed: safe.flag,
		ignored: names(),
		stopped: names(),
		keptBecause: safe.orNull(safe.line),
	});

/** A conflict, in the trial or in the real merge, is in the plan. */
type Outcome = {plan: ShownPlan} | {landing: Landing};

type Asking = Pick<Shell<unknown, unknown>, 'context' | 'confirm' | 'address' | 'machine'>;

/** Offers to tell the session, and returns the error to end with. `--yes` agrees to a landing, and not to a message. */
async function reportConflict({context, confirm, address, machine}: Asking, plan: LandingPlan, mayAsk: boolean) {
	const lines = [
		`${machine ? `on ${machine}, ` : ''}${describeConflict(plan)}, so nothing was changed:`,
		...listSome(plan.conflicts, 50),
	];
	const conflict = (next: string) => new ForklineError('conflict', lines.join('\n'), next);
	const session = findSessionToTell(plan);
	if (!session) return conflict(`merge ${plan.base} into it in ${plan.worktree.path}, resolve that, and land again`);
	const text = writeConflictMessage(plan);
	if (mayAsk) context.remark(`A message for ${session.name}: ${text}`);
	if (mayAsk && (await confirm('Send it?'))) {
		await send.run(context, {session: address(session.id), text});
		return conflict(`the message to ${session.name} is queued; land again once it has resolved that`);
	}
	return conflict(
		`to tell its session, run: forkline send ${[address(session.name), text].map(quoteForShell).join(' ')}`,
	);
}

export const land = operation({
	name: 'worktree land',
	summary: 'merge one into the branch that it came from, then remove it; nothing is pushed',
	input: z.object({
		worktree: argument('<branch>', undefined, {names: 'folder'}),
		squash: toggle('--squash', 'make one commit of its work'),
		keep: toggle('--keep', 'keep the worktree, and its idle session'),
		/** On the screen, the branch may go with its worktree. */
		deletesBranch: z.optional(z.boolean()),
		yes: yesField(),
		machine: machineField(),
		/** The stamp of the plan that was shown. */
		agreed: z.optional(z.string()),
	}),
	output: () => z.union([z.object({plan: planSchema()}), z.object({landing: landingSchema()})]),
	effect: 'destroys',
	offeredTo: ['shell', 'screen', 'remote'],
	async run(
		{project, caller},
		{worktree, squash = false, keep = false, deletesBranch, agreed: stamp},
	): Promise<Outcome> {
		const path = readWorktreeName(caller, worktree);
		if (stamp === undefined) return {plan: await planLanding(project, path, keep)};
		try {
			const mayAsk = caller.via === 'shell' && process.stdin.isTTY;
			return {landing: await landWorktree(project, {path, stamp, squash, keep, deletesBranch, mayAsk})};
		} catch (error) {
			if (!(error instanceof MergeConflict)) throw error;
			return {plan: {...(await planLanding(project, path, true)), conflicts: error.files}};
		}
	},
	question(outcome, {input: {squash, keep = false, yes = false}}) {
		if (!('plan' in outcome) || outcome.plan.conflicts.length > 0) return undefined;
		const {plan} = outcome;
		const action = `${squash ? 'Squash' : 'Merge'} ${plan.branch}`;
		return {
			lines: [action, ...describePlan(plan, {keep, most: 20})],
			text: `${action} into ${plan.base}?`,
			yes: 'Merge',
			agreed: {worktree: plan.worktree.path, agreed: plan.stamp},
			isAnswered: yes,
			refusal: {cause: `${plan.branch} was not landed`, losses: describeIgnored(plan.ignored)},
		};
	},
	async shell(shell) {
		const outcome = await shell.ask(await shell.run());
		if ('plan' in outcome) throw await reportConflict(shell, outcome.plan, shell.canAsk && !shell.input.yes);
		await shell.print(outcome.landing, () => describeLanding(outcome.landing));
	},
});
