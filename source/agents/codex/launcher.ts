import {commandLineLauncher} from '../command-line.js';
import {receiptCommand} from '../receipt-hook.js';
import type {Requirement} from '../version-check.js';

/** The oldest is the first release that takes `--no-daemon`. */
export const requirement: Requirement = {
	name: 'codex',
	title: 'Codex',
	npmPackage: '@openai/codex',
	oldest: '0.156.0',
	versionLine: /^codex-cli (\d+\.\d+\.\d+)/,
};

// Codex asks the user to review this hook, once. Its shared server would not have this session's environment.
const commandLine = () => [
	'codex',
	'--no-daemon',
	'--config',
	`hooks.UserPromptSubmit=[{hooks=[{type="command",command=${JSON.stringify(receiptCommand())}}]}]`,
	'--',
	'{prompt}',
];

export const launcher = commandLineLauncher('codex', commandLine, requirement);
