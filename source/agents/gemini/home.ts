import {homedir} from 'node:os';
import {join} from 'node:path';

/** `GEMINI_CLI_HOME` takes the place of the home folder, not of `.gemini`. */
export const userHome = (environment: NodeJS.ProcessEnv = process.env) =>
	environment.GEMINI_CLI_HOME || environment.HOME || homedir();

export const geminiHome = (environment?: NodeJS.ProcessEnv) => join(userHome(environment), '.gemini');
