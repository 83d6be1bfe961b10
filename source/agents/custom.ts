import {dirname} from 'node:path';
import {ForklineError, usageError} from '../errors.js';
import {runtimePath} from '../store/runtime.js';
import {readSettings} from '../store/settings.js';
import {findExecutable} from '../system/executable.js';
import {settingsHome, stateHome} from '../system/home.js';
import {fill, quoteForShell} from '../text/template.js';

/** Other agents take a hook as a line for a shell. It holds Forkline's own paths alone, and is the same for every session. */
export const receiptCommand = () =>
	[runtimePath('node'), runtimePath('current', 'hook.cjs'), 'receipt', stateHome(), settingsHome()]
		.map(quoteForShell)
		.join(' ');

const builtIn = (): Record<string, string[]> => ({
	// Codex asks the user to review this hook, once. Its shared server would not have this session's environment.
	codex: [
		'codex',
		'--no-daemon',
		'--config',
		`hooks.UserPromptSubmit=[{hooks=[{type="command",command=${JSON.stringify(receiptCommand())}}]}]`,
		'--',
		'{prompt}',
	],
	// Gemini reads files only in its workspace.
	gemini: ['gemini', '--include-directories={folder}', '--prompt-interactive={prompt}'],
});

const known = () => new Map(Object.entries({...builtIn(), ...readSettings().agents}));

function programOf(agent: string): string {
	const name = known().get(agent)?.[0];
	if (!name)
		throw usageError(
			`there is no agent "${agent}"`,
			`use claude, ${[...known().keys()].join(', ')}, or add one to the \`agents\` setting`,
		);
	const program = findExecutable(name);
	if (program) return program;
	throw new ForklineError(
		'agent-missing',
		`the program "${name}" was not found`,
		'install it, or give its path in the `agents` setting',
	);
}

/** The name of another agent that can be started; nothing for Claude. */
export function chosenAgent(name: string | undefined): string | undefined {
	if (name === undefined || name === 'claude') return undefined;
	programOf(name);
	return name;
}

/** The first line is the last argument, unless `{prompt}` says where it goes. */
export function agentCommand(agent: string, prompt: string, document: string): {program: string; args: string[]} {
	const given = known().get(agent)?.slice(1) ?? [];
	const args = given.some(argument => argument.includes('{prompt}')) ? given : [...given, '{prompt}'];
	return {program: programOf(agent), args: args.map(argument => fill(argument, {prompt, folder: dirname(document)}))};
}
