import {basename, join} from 'node:path';
import {defaultAgent} from '../../agents/registry.js';
import {explain} from '../../errors.js';
import {openProject} from '../../store/project.js';
import {stateHome} from '../../system/home.js';
import type {Finding} from './finding.js';
import {
	checkAgent,
	checkAgentVersions,
	checkBudget,
	checkGh,
	checkGit,
	checkHooks,
	checkListing,
	checkOtherAgent,
	checkPolicy,
	checkSettings,
	checkTmux,
	otherAgents,
} from './machine-checks.js';
import {
	backUpLogs,
	checkClock,
	checkDisk,
	checkForgetting,
	checkHandoffs,
	checkLogs,
	checkProjectPath,
} from './store-checks.js';
import {discardAbandonedTrials, runTrial} from './trial.js';

/** A check that has nothing to say gives no finding. */
type Check = () => Finding | undefined | Promise<Finding | undefined>;

// Each check opens the project anew, and the place comes first: repairing it changes which store the others look at.
const checks: Record<string, Check> = {
	[defaultAgent.name]: () => checkAgent(defaultAgent),
	policy: checkPolicy,
	agents: checkAgentVersions,
	...Object.fromEntries(otherAgents.map(agent => [agent.name, () => checkOtherAgent(agent)])),
	tmux: checkTmux,
	git: checkGit,
	gh: checkGh,
	settings: checkSettings,
	budget: checkBudget,
	hooks: checkHooks,
	project: () => checkProjectPath(openProject()),
	disk: () => checkDisk(openProject()),
	store: () => checkLogs(openProject()),
	handoffs: () => checkHandoffs(openProject()),
	forget: () => checkForgetting(openProject()),
	clock: () => checkClock(openProject()),
	sessions: checkListing,
};

export type CheckResult = Omit<Finding, 'repair'> & {name: string; repairable: boolean; repaired: boolean};

/** Returns the folder that holds the backup. */
function makeBackup(): string {
	const project = openProject();
	const folder = join(stateHome(), 'backups', `${basename(project.store)}-${Date.now()}`);
	backUpLogs(project, folder);
	return folder;
}

function toProblem(name: string, error: unknown): CheckResult {
	const {message, hint} = explain(error);
	return {name, status: 'problem', detail: message, hint, repairable: false, repaired: false};
}

/** The checks of `--deep`, which start a real session. */
export async function examineTrial(): Promise<CheckResult[]> {
	try {
		await discardAbandonedTrials();
		const findings = Object.entries(await runTrial());
		return findings.map(([name, finding]) => ({name, ...finding, repairable: false, repaired: false}));
	} catch (error) {
		return [toProblem('trial', error)];
	}
}

/** With `shouldRepair`, each thing that can be mended is, after one backup of the logs. */
export async function examine(shouldRepair: boolean): Promise<{checks: CheckResult[]; backup: string | null}> {
	const results: CheckResult[] = [];
	let backup: string | null = null;
	for (const [name, check] of Object.entries(checks)) {
		try {
			const found = await check();
			if (!found) continue;
			const {repair, ...finding} = found;
			const repairable = repair !== undefined;
			if (shouldRepair && repairable) {
				backup ??= makeBackup();
				await repair(backup);
			}
			results.push({name, ...finding, repairable, repaired: shouldRepair && repairable});
		} catch (error) {
			results.push(toProblem(name, error));
		}
	}
	return {checks: results, backup};
}
