import {writeSync} from 'node:fs';
import type {Agent} from '../agent.js';

export const claude: Agent = {
	name: 'claude',
	title: 'Claude Code',
	installCommand: 'npm install --global @anthropic-ai/claude-code',
	launcher: () => import('./launcher.js'),
	hooks: () => import('./hooks.js'),
	reportsStatus: true,
	hasTools: true,
	resumes: true,
	doorbell: {
		// Exit code 2 of a background hook makes Claude wake with what is on standard error.
		wake(text) {
			writeSync(2, `${text}\n`);
			process.exitCode = 2;
		},
	},
	readMarks(variables) {
		const {CLAUDE_PID: pid, CLAUDE_PROJECT_DIR: folder} = variables;
		const inside = variables.CLAUDECODE || variables.CLAUDE_CODE_SESSION_ID || variables.CLAUDE_CODE_CHILD_SESSION;
		return inside || pid ? {pid: Number(pid) || undefined, folder: folder || undefined} : undefined;
	},
	runtimeFiles: () => import('./plugin.js'),
	processes: () => import('./processes.js'),
	accounts: () => import('./accounts.js'),
	limits: () => import('./permissions.js'),
	transcripts: () => import('./transcript/files.js'),
	scribe: () => import('./scribe.js'),
	host: () => import('./background-host.js'),
	compaction: () => import('./compaction.js'),
	mod: () => import('./mod-orders.js'),
	promptBox: () => import('./prompt-box.js'),
	draft: () => import('../draft.js'),
	requests: () => import('./requests.js'),
	diagnostics: () => import('./diagnostics.js'),
	installer: () => import('./install.js'),
};
