import type {Agent} from '../../agents/agent.js';
import {installSessionRuntime} from '../../agents/registry.js';

/** Installs Forkline's hooks in an agent, for sessions that are started without Forkline. Returns what it changed. */
export async function setUp({installer}: Agent): Promise<string[]> {
	if (!installer) return [];
	await installSessionRuntime();
	return (await installer()).install();
}

/** Removes what `setUp` installed. Returns what it changed. */
export async function undoSetUp({installer}: Agent): Promise<string[]> {
	return installer ? (await installer()).uninstall() : [];
}
