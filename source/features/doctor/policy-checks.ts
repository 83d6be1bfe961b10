// The checks of what the agents allow: their settings, and their versions.
import type {Agent} from '../../agents/agent.js';
import {builtInAgents, defaultAgent} from '../../agents/registry.js';
import {explain} from '../../errors.js';
import {readJournal} from '../../model/journal.js';
import {runningSessions} from '../../model/sessions/session.js';
import {openProject} from '../../store/project.js';
import {contextBudget, readSettings} from '../../store/settings.js';
import {attempt} from '../../system/files.js';
import {chooseHostName} from '../../tracker/choose-host.js';
import {type Finding, ok, warning} from './finding.js';

export const otherAgents = builtInAgents.filter(agent => agent !== defaultAgent);

export async function checkPolicy(): Promise<Finding> {
	const setup = {cwd: process.cwd(), args: attempt(readSettings)?.claudeArgs ?? []};
	const restrictions = (await defaultAgent.diagnostics?.())?.listRestrictions(setup) ?? [];
	if (restrictions.length === 0) return ok('no setting that Forkline can read restricts it');
	const needsBackground = attempt(chooseHostName) === 'background';
	const stopsLaunches = needsBackground && restrictions.some(({takes}) => takes.includes('background'));
	return {
		status: stopsLaunches ? 'problem' : 'warning',
		detail: restrictions.map(({cause}) => cause).join('; '),
		hint: restrictions.map(({hint}) => hint).join('; '),
	};
}

async function isWindowHidden(): Promise<boolean> {
	const sessions = runningSessions(readJournal(openProject()));
	if (sessions.some(({context}) => context && !context.window)) return true;
	const {version} = await (await defaultAgent.launcher()).check();
	return version !== undefined && (await defaultAgent.diagnostics?.())?.hidesWindow(version) === true;
}

export async function checkBudget(): Promise<Finding | undefined> {
	if (!attempt(contextBudget)?.share || !(await isWindowHidden())) return undefined;
	return warning(
		`contextBudget is a share of the window, whose size this ${defaultAgent.title} does not give, so it never fires`,
		`set it in tokens, such as \`forkline config set contextBudget 50k\`, or update ${defaultAgent.title}`,
	);
}

/** The other agents are optional, so one that is not installed gets no line. */
export async function checkOtherAgent(agent: Agent): Promise<Finding | undefined> {
	const launcher = await agent.launcher();
	const found = await launcher.check().catch(() => undefined);
	if (!found) return undefined;
	const where = [agent.title, found.version, 'at', found.path].filter(Boolean).join(' ');
	const silence = launcher.explainSilence?.();
	// Someone who never starts it from Forkline has nothing to mend.
	return ok(silence ? `${where}. For status and receipts: ${silence.cause}; ${silence.hint}` : where);
}

export async function checkAgentVersions(): Promise<Finding | undefined> {
	const results = await Promise.allSettled(otherAgents.map(async agent => (await agent.launcher()).check()));
	const errors = results.flatMap(result => (result.status === 'rejected' ? [explain(result.reason)] : []));
	const tooOld = errors.filter(({code}) => code === 'agent-too-old');
	if (tooOld.length === 0) return undefined;
	return warning(tooOld.map(({message}) => message).join('; '), tooOld.map(({hint}) => hint).join('; '));
}
