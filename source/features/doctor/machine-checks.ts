// The checks of what Forkline needs on this machine: other programs, its settings, and the build that hooks call.
import type {Agent} from '../../agents/agent.js';
import {builtInAgents, defaultAgent, installSessionRuntime} from '../../agents/registry.js';
import {build} from '../../build.js';
import {runtimePath} from '../../store/runtime.js';
import {contextBudget, readSettings, readStoredSettings, settingNamed, settingsPath} from '../../store/settings.js';
import {listFolder, remove, tryStat} from '../../system/files.js';
import {type Finding, ok, warning} from './finding.js';
import {setUp} from './setup.js';

export async function checkAgent(agent: Agent): Promise<Finding> {
	const launcher = await agent.launcher();
	const {path, version} = await launcher.check();
	return ok(`${agent.title} ${version} at ${path}`);
}

/** It asks the agents themselves: the tracker's last answer may be old, and a refresh would write to a store under repair. */
export async function checkListing(): Promise<Finding> {
	for (const agent of builtInAgents) {
		const processes = await agent.processes?.();
		const listed = await processes?.list();
		if (listed && !listed.ok) {
			const restriction = (await agent.diagnostics?.())?.explainLack('listing', {cwd: process.cwd(), args: []});
			return warning(
				`running sessions cannot be listed: ${restriction?.cause ?? listed.reason}`,
				'until that is mended, sessions may be missing from the list, and a status may be old',
			);
		}
	}
	return ok('running sessions can be listed');
}

export function checkSettings(): Finding {
	// Each of these throws if a value is not allowed.
	readSettings();
	contextBudget();
	const unknown = Object.keys(readStoredSettings()).filter(name => name !== 'v' && !settingNamed(name));
	if (unknown.length > 0) {
		return warning(
			`${settingsPath()} has unknown keys: ${unknown.join(', ')}`,
			'they are ignored; `forkline config` lists the known ones',
		);
	}
	return ok(tryStat(settingsPath()) ? settingsPath() : 'the defaults');
}

const runtimeParts = ['node', 'current/hook.cjs', 'current/cli.js', 'current/plugin'];

async function restoreRuntime(missingPart: string): Promise<void> {
	// A copy of the build that lacks a part must go, or it would be taken for whole.
	if (missingPart !== 'node') remove(runtimePath('builds', build));
	await installSessionRuntime();
}

export async function checkHooks(): Promise<Finding> {
	// A first launch that could not copy the build leaves `builds` alone, and no links.
	if (listFolder(runtimePath()).every(name => name === 'builds')) return ok('no session has been started yet');
	const missingPart = runtimeParts.find(part => !tryStat(runtimePath(part)));
	if (missingPart) {
		return warning(
			`live sessions call ${runtimePath(missingPart)}, which is gone`,
			'until it is back, they give no status and no receipts',
			() => restoreRuntime(missingPart),
		);
	}
	const installer = await defaultAgent.installer?.();
	const installed = await installer?.installedBuild?.();
	if (installed && installed !== build) {
		return warning(
			`the plugin that \`setup\` installed is of ${installed}`,
			'its hooks follow upgrades, and its skills do not',
			() => setUp(defaultAgent),
		);
	}
	return ok(`live sessions call this build, ${build}`);
}
