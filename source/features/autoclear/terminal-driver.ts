import {execa} from 'execa';
import {ForklineError} from '../../errors.js';
import {isTerminalVariable, type Variables} from '../../system/terminal-variables.js';
import {fill} from '../../text/template.js';
import type {Template} from './template.js';

export function missingVariable(template: Template, variables: Variables): string | undefined {
	const used = Object.values(template)
		.flat()
		.flatMap(argument => [...(argument ?? '').matchAll(/\{(\w+)\}/g)].map(([, name = '']) => name));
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

	async function run(argv: readonly string[], text = ''): Promise<string> {
		const [program = '', ...args] = argv.map(argument => fill(argument, {...known, text}));
		const {failed, stdout, stderr, shortMessage} = await execa(program, args, {
			env,
			extendEnv: false,
			stdin: 'ignore',
			reject: false,
			timeout: 10_000,
		});
		if (failed)
			throw new ForklineError(
				'typing-failed',
				`${program} failed: ${stderr || shortMessage}`,
				'mend the template, then run `forkline autoclear test`',
			);
		return stdout;
	}

	const {type, submit, read} = template;
	return {
		type: (text: string) => run(type, text),
		submit: submit && (() => run(submit)),
		read: read && (() => run(read)),
	};
}

export type TerminalDriver = ReturnType<typeof createDriver>;
