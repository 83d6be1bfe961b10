import {ForklineError} from '../errors.js';
import {landWorktree, planLanding} from '../features/landing/land.js';
import type {LandingPlan} from '../features/landing/plan.js';
import {sendMessage} from '../features/messages/send.js';
import {MergeConflict} from '../git/merge.js';
import {openProject, type Project} from '../store/project.js';
import {quoteForShell} from '../text/template.js';
import {shellSender} from '../tracker/who-is-calling.js';
import {
	describeConflict,
	describeIgnored,
	describeLanding,
	describePlan,
	findSessionToTell,
	listSome,
	writeConflictMessage,
} from '../wording/land.js';
import {addressed, getAsker} from './shared/asker.js';
import {print, remark, wantsJson} from './shared/output.js';
import {canAsk, confirm} from './shared/terminal.js';

export type LandOptions = {squash?: boolean; keep?: boolean; yes?: boolean};

/** Offers to tell the session, and returns the error to end with. `--yes` agrees to a landing, and not to a message. */
async function reportConflict(project: Project, plan: LandingPlan, mayAsk: boolean): Promise<ForklineError> {
	const lines = [`${describeConflict(plan)}, so nothing was changed:`, ...listSome(plan.conflicts, 50)];
	const conflict = (hint: string) => new ForklineError('conflict', lines.join('\n'), hint);
	const session = findSessionToTell(plan);
	if (!session) return conflict(`merge ${plan.base} into it in ${plan.worktree.path}, resolve that, and land again`);
	const message = writeConflictMessage(plan);
	if (mayAsk) remark(`A message for ${session.name}: ${message}`);
	if (mayAsk && (await confirm('Send it?', [session.id, message]))) {
		await sendMessage(project, session.id, message, shellSender(project));
		return conflict(`the message to ${session.name} is queued; land again once it has resolved that`);
	}
	const words = [addressed(session.name), message].map(quoteForShell);
	return conflict(`to tell its session, run: forkline send ${words.join(' ')}`);
}

export async function land(query: string, {squash = false, keep = false, yes}: LandOptions): Promise<void> {
	const project = openProject();
	const plan = await planLanding(project, query, keep);
	if (plan.conflicts.length > 0) throw await reportConflict(project, plan, canAsk() && !yes);
	// A command that is relayed to another machine can carry only one yes.
	const mayOffer = canAsk() && !yes && !getAsker();
	const action = `${squash ? 'Squash' : 'Merge'} ${plan.branch}`;
	if (!wantsJson()) for (const line of [action, ...describePlan(plan, {keep, most: 20})]) remark(line);
	const agreed = yes || (await confirm(`${action} into ${plan.base}?`, plan.stamp));
	if (!agreed) {
		const cause = [`${plan.branch} was not landed`, ...(wantsJson() ? describeIgnored(plan.ignored) : [])];
		throw new ForklineError('not-confirmed', cause.join('\n'), 'answer yes, or add `--yes`');
	}
	const request = {path: plan.worktree.path, stamp: plan.stamp, squash, keep, mayAsk: process.stdin.isTTY};
	const landing = await landWorktree(project, request).catch(async error => {
		if (!(error instanceof MergeConflict)) throw error;
		throw await reportConflict(project, {...plan, conflicts: error.files}, mayOffer);
	});
	await print(landing, describeLanding(landing));
}
