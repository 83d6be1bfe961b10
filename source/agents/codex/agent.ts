import type {Agent} from '../agent.js';

export const codex: Agent = {
	name: 'codex',
	title: 'Codex',
	launcher: async () => (await import('./launcher.js')).launcher,
	scribe: () => import('./scribe.js'),
	transcripts: () => import('./transcript-files.js'),
	hooks: () => import('../receipt-hook.js'),
};
