import type {Agent} from '../agent.js';

export const gemini: Agent = {
	name: 'gemini',
	title: 'Gemini',
	launcher: async () => (await import('./launcher.js')).launcher,
	hooks: () => import('../receipt-hook.js'),
	transcripts: () => import('./transcript-files.js'),
	installer: () => import('./install.js'),
	setupHelp: 'in its place, install the Gemini extension that gives receipts',
};
