// What a launch tells the extension's hooks, which run in every Gemini. No setting hides a name that starts like these.

/** The run that this Gemini was launched for. */
export const runVariable = 'GEMINI_CLI_FORKLINE_RUN';

/** It was launched with a prompt. */
export const promptVariable = 'GEMINI_CLI_FORKLINE_PROMPTED';

/** Gemini sets these for the commands that it runs. A Gemini that inherits them refuses to start, or to restart. */
const nestingVariables = ['GEMINI_CLI_IN_SHELL', 'GEMINI_CLI_NESTED_SESSION', 'GEMINI_CLI_NO_RELAUNCH'];

/** An environment in which a new Gemini does not take itself for a part of another. */
export function withoutNesting(environment: Record<string, string>): Record<string, string> {
	const dropped = [...nestingVariables, runVariable, promptVariable];
	return Object.fromEntries(Object.entries(environment).filter(([name]) => !dropped.includes(name)));
}
