import type {Agent} from '../agent.js';

export const gemini: Agent = {
	name: 'gemini',
	title: 'Gemini',
	launcher: async () => (await import('./launcher.js')).launcher,
	hooks: () => import('./hooks.js'),
	reportsStatus: true,
	resumes: true,
	takesMessagesAtTurnEnd: true,
	readMarks: variables => (variables.GEMINI_CLI ? {} : undefined),
	compaction: () => import('./compaction.js'),
	draft: () => import('../draft.js'),
	accounts: () => import('./accounts.js'),
	screen: () => import('./screen.js'),
	transcripts: () => import('./transcript/files.js'),
	scribe: () => import('./scribe.js'),
	installer: () => import('./install.js'),
	setupHelp: 'in its place, install the Gemini extension that gives status and receipts',
};
