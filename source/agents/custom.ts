import type {Agent} from './agent.js';

/** An agent from the `agents` setting. Forkline knows its command line, and nothing else. */
export const customAgent = (name: string): Agent => ({
	name,
	title: name,
	launcher: async () => (await import('./command-line.js')).commandLineLauncher(name),
	// The command line may start an agent that has Forkline's receipt hook installed.
	hooks: () => import('./receipt-hook.js'),
});
