import {commandLineLauncher} from '../command-line.js';
import {receiptCommand} from '../receipt-hook.js';

// Codex asks the user to review this hook, once. Its shared server would not have this session's environment.
export const launcher = commandLineLauncher('codex', () => [
	'codex',
	'--no-daemon',
	'--config',
	`hooks.UserPromptSubmit=[{hooks=[{type="command",command=${JSON.stringify(receiptCommand())}}]}]`,
	'--',
	'{prompt}',
]);
