import type {Agent} from '../agent.js';

export const codex: Agent = {
	name: 'codex',
	title: 'Codex',
	launcher: async () => (await import('./launcher.js')).launcher,
	scribe: () => import('./scribe.js'),
	transcripts: () => import('./transcript/files.js'),
	hooks: () => import('./hooks.js'),
	reportsStatus: true,
	resumes: true,
	queue: () => import('./queue.js'),
	readMarks({CODEX_THREAD_ID: conversation, CODEX_SESSION_ID, CODEX_SANDBOX, CODEX_SANDBOX_NETWORK_DISABLED}) {
		return conversation || CODEX_SESSION_ID || CODEX_SANDBOX || CODEX_SANDBOX_NETWORK_DISABLED
			? {conversation}
			: undefined;
	},
	compaction: () => import('./compaction.js'),
	draft: () => import('../draft.js'),
	screen: () => import('./screen.js'),
	limits: () => import('./permissions.js'),
	accounts: () => import('./accounts.js'),
};
