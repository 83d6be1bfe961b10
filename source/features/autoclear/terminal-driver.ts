import {ForklineError} from '../../errors.js';
import {run} from '../../system/run.js';
import {isTerminalVariable, type Variables} from '../../system/terminal-variables.js';
import {fill} from '../../text/template.js';
import type {Template} from './template.js';

export function missingVariable(template: Template, variables: Variables): string | undefined {
	const args = [...template.type, ...(template.submit ?? []), ...(template.read ?? [])];
	const used = args.flatMap(argument => argument.match(/(?<=\{)\w+(?=\})/g) ?? []);
	return used.find(name => isTerminalVariable(name) && !variables[name]);
}

/** Runs a template's commands for the terminal that `variables` describe, never through a shell. */
export function createDriver(template: Template, variables: Variables) {
	const missing = missingVariable(template, variables);
	if (missing)
		throw new ForklineError(
			'no-terminal',
			`that terminal has no ${missing}, which the template needs`,
			'choose another with `forkline autoclear on --terminal NAME`',
		);
	const known = Object.fromEntries(Object.entries(variables).filter(([name]) => isTerminalVariable(name)));
	// This process may run in another terminal than the session does.
	const env = {
		...Object.fromEntries(Object.entries(process.env).filter(([name]) => !isTerminalVariable(name))),
		...known,
	};

	async function runStep(action: string, argv: readonly string[], text = ''): Promise<string> {
		const [program = '', ...args] = argv.map(argument => fill(argument, {...known, text}));
		const result = await run(program, args, {action, env, timeout: 10_000});
		if (result.ok) return result.value;
		throw new ForklineError(
			'typing-failed',
			`${program} failed: ${result.reason}`,
			'mend the template, then run `forkline autoclear test`',
		);
	}

	const {type, submit, read} = template;
	return {
		type: (text: string) => runStep('type', type, text),
		submit: submit && (() => runStep('submit', submit)),
		read: read && (() => runStep('read', read)),
	};
}

export type TerminalDriver = ReturnType<typeof createDriver>;
