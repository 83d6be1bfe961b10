import {redact} from '../../documents/secrets/redact.js';
import {ForklineError} from '../../errors.js';
import {readBranch} from '../../git/checkout.js';
import {exclusively, type Project} from '../../store/project.js';
import {takeFingerprints} from './fingerprints.js';
import {currentPhase, done, type WorkFact, type WorkItem} from './item.js';
import {phaseName} from './phases.js';
import {findItem, recordWork} from './store.js';

export type Advance = {
	item?: string;
	phase?: string;
	evidence?: string;
	pending?: string[];
	pr?: number;
	branch?: string;
};

/** Naming a finished phase renews its evidence, so a command that is run twice does not skip a phase. */
function choosePhase(item: WorkItem, given: string | undefined): string {
	const current = currentPhase(item);
	const phase = given === undefined ? current : phaseName(given);
	const isReached = phase === current || item.finished[phase] !== undefined;
	if (isReached && phase !== done) return phase;
	const standing = current === done ? 'is done' : `is in ${current}, not ${phase}`;
	const names = item.phases.map(({name}) => name).join(', ');
	throw new ForklineError('wrong-phase', `work item ${item.id} ${standing}`, `its phases are ${names}`);
}

/** Work that began on the base branch moves to its own at the first phase finished there. Any other move must be asked for. */
function chooseBranch(item: WorkItem, here: string | undefined, given: string | undefined): string | undefined {
	if (given !== undefined) return given;
	const hasOwnBranch = Boolean(item.branch) && item.branch !== item.base;
	if (!hasOwnBranch || item.branch === here) return here ?? item.branch;
	throw new ForklineError(
		'wrong-branch',
		`work item ${item.id} is on ${item.branch}, and this is ${here ?? 'a detached HEAD'}`,
		'switch to that branch, or move the item with `--branch`',
	);
}

/** Records a phase as finished, and returns its name with the item as it then is. */
export function advanceWork(
	project: Project,
	cwd: string,
	advance: Advance,
): Promise<{item: WorkItem; finished: string}> {
	return exclusively(project, 'work', async () => {
		const item = findItem(project, cwd, advance.item);
		const phase = choosePhase(item, advance.phase);
		const branch = chooseBranch(item, readBranch(cwd), advance.branch);
		const fingerprints = await takeFingerprints({branch, base: item.base}, cwd);
		const evidence = advance.evidence && (await redact(advance.evidence));
		const pending = await Promise.all((advance.pending ?? []).map(step => redact(step)));
		const facts: WorkFact[] = [{type: 'work.advanced', phase, evidence, basis: fingerprints, branch, pending}];
		if (advance.pr) facts.push({type: 'work.linked', pr: advance.pr});
		return {item: await recordWork(project, item.id, facts), finished: phase};
	});
}
