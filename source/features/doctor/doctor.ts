import {basename, join} from 'node:path';
import * as z from 'zod/mini';
import {defaultAgent} from '../../agents/registry.js';
import {explain, shutOutWarning} from '../../errors.js';
import {operation, option, toggle} from '../../operation.js';
import {openProject} from '../../store/project.js';
import {markDown} from '../../system/computer.js';
import {stateHome} from '../../system/home.js';
import {isSandboxed} from '../../system/namespace.js';
import {table} from '../../text/table.js';
import {isShutOut, refuseIfShutOut} from '../../tracker/sandbox.js';
import {joinSplitStores} from '../project/misplaced.js';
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
async function examineTrial(): Promise<CheckResult[]> {
	try {
		await discardAbandonedTrials();
		const findings = Object.entries(await runTrial());
		return findings.map(([name, finding]) => ({name, ...finding, repairable: false, repaired: false}));
	} catch (error) {
		return [toProblem('trial', error)];
	}
}

/** With `shouldRepair`, each thing that can be mended is, after one backup of the logs. */
async function examine(shouldRepair: boolean): Promise<{checks: CheckResult[]; backup: string | null}> {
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

function checkRows({name, status, detail, hint, repaired}: CheckResult): string[][] {
	if (repaired) return [[name, 'repaired', detail]];
	const row = [name, status, detail];
	return hint ? [row, ['', '', `hint: ${hint}`]] : [row];
}

export const doctor = operation({
	name: 'doctor',
	summary: 'check the agents, tmux, git, the settings and the store',
	input: z.object({
		repair: toggle('--repair', 'mend what can be mended, after a backup'),
		deep: toggle('--deep', 'also start a throw-away session, with no model turn, and check its hooks and status'),
		down: option(
			'--down <computer>',
			'say that another computer with this home folder is down, which frees its sessions and locks',
		),
	}),
	effect: 'writes',
	offeredTo: ['shell'],
	needsNoProject: true,
	async run(context, {repair = false, deep = false, down}) {
		if (isSandboxed() && (repair || deep)) refuseIfShutOut(context.project);
		if (isSandboxed() && isShutOut(context.project)) context.remark(shutOutWarning);
		if (down !== undefined) markDown(down);
		await joinSplitStores();
		const {checks, backup} = await examine(repair);
		if (deep) checks.push(...(await examineTrial()));
		return {ok: checks.every(check => check.status !== 'problem'), checks, backup};
	},
	hasFailed: output => !output.ok,
	text: ({checks, backup}, {input: {repair, down}}) => [
		...table(checks.flatMap(checkRows)),
		...(!repair && checks.some(check => check.repairable)
			? ['Run `forkline doctor --repair` to mend this, after a backup.']
			: []),
		...(down === undefined ? [] : [`The processes of ${down} count as ended, until Forkline runs there again.`]),
		...(backup ? [`The backup is in ${backup}`] : []),
	],
});
