import * as z from 'zod/mini';
import type {Agent} from '../../agents/agent.js';
import {builtInAgents, defaultAgent, installSessionRuntime} from '../../agents/registry.js';
import {operation, toggle} from '../../operation.js';
import {isSandboxed} from '../../system/namespace.js';
import {refuseIfShutOut} from '../../tracker/sandbox.js';

const agentFlags = builtInAgents.flatMap(({name, setupHelp}) =>
	setupHelp ? [[name, toggle(`--${name}`, setupHelp)] as const] : [],
);

/** Installs Forkline's hooks in an agent, for sessions that are started without Forkline. Returns what it changed. */
export async function setUp({installer}: Agent): Promise<string[]> {
	if (!installer) return [];
	await installSessionRuntime();
	return (await installer()).install();
}

export const setup = operation({
	name: 'setup',
	summary: 'install the plugin for sessions that are started without Forkline',
	input: z.object({...Object.fromEntries(agentFlags), remove: toggle('--remove', 'undo that')}),
	effect: 'writes',
	offeredTo: ['shell', 'screen'],
	needsNoProject: true,
	async run(context, {remove = false, ...flags}) {
		if (isSandboxed()) refuseIfShutOut(context.project);
		const agent = builtInAgents.find(({name}) => name in flags) ?? defaultAgent;
		const changes = await (remove ? (await agent.installer?.())?.uninstall() : setUp(agent));
		return {installed: !remove, changes: changes ?? []};
	},
	text: ({installed, changes}) =>
		changes.length > 0
			? changes
			: `The plugin is ${installed ? 'installed already' : 'not installed'}; nothing changed.`,
	notice: () => 'The plugin is installed',
});
