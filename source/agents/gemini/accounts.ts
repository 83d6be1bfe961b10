// A Gemini account is its home folder, and the variables that it took from its shell or a `.env` file as it started.
import {dirname, join} from 'node:path';
import {parse} from 'dotenv';
import type {Account} from '../../model/sessions/facts.js';
import type {Session} from '../../model/sessions/session.js';
import {type Environment, launchEnvironment, readProcessEnvironment} from '../../system/environment.js';
import {readText} from '../../system/files.js';
import {applyVariables, describeVariables, restoreVariables, type SeenProcess} from '../accounts.js';
import {geminiHome, userHome} from './home.js';
import {readSettingsIn, readTrust} from './settings.js';
import {withoutNesting} from './variables.js';

const plain = `GEMINI_CLI_HOME GOOGLE_GEMINI_BASE_URL GOOGLE_VERTEX_BASE_URL GOOGLE_GENAI_USE_VERTEXAI
	GOOGLE_GENAI_USE_GCA GOOGLE_CLOUD_PROJECT GOOGLE_CLOUD_PROJECT_ID GOOGLE_CLOUD_QUOTA_PROJECT GOOGLE_CLOUD_LOCATION
	GOOGLE_APPLICATION_CREDENTIALS`.split(/\s+/);

const secret = ['GEMINI_API_KEY', 'GOOGLE_API_KEY', 'GOOGLE_CLOUD_ACCESS_TOKEN', 'GEMINI_CLI_CUSTOM_HEADERS'];

/** All that Gemini takes from a `.env` file in a folder that is not trusted. */
const takenUntrusted = /^(GEMINI_API_KEY|GOOGLE_API_KEY|GOOGLE_CLOUD_PROJECT|GOOGLE_CLOUD_LOCATION)$/;
const takenTrusted = /^(GEMINI_API_KEY|GEMINI_CLI_CUSTOM_HEADERS|GOOGLE_.*|(HTTPS?|NO)_PROXY)$/i;

function listParents(folder: string): string[] {
	return dirname(folder) === folder ? [folder] : [folder, ...listParents(dirname(folder))];
}

/** The sign-in in each `.env` file that Gemini looks for. It takes only the first. */
export function listSavedVariables(cwd: string, environment: Environment): Environment[] {
	const isTrusted = readTrust(cwd, environment) === 'trusted';
	const ignoresProject = readSettingsIn(geminiHome(environment)).advanced?.ignoreLocalEnv;
	const files = [...listParents(cwd), userHome(environment)].flatMap(folder => [
		...(isTrusted ? [join(folder, '.gemini', '.env')] : []),
		...(ignoresProject && folder !== userHome(environment) ? [] : [join(folder, '.env')]),
	]);
	const taken = isTrusted ? takenTrusted : takenUntrusted;
	return files
		.flatMap(file => readText(file) ?? [])
		.map(text => Object.fromEntries(Object.entries(parse(text)).filter(([name]) => taken.test(name))));
}

export const describe = (environment: Environment) => describeVariables(environment, plain, secret);

/** Gemini may keep its keys from a hook, so they are read from its process. */
export function readAccount({pid}: SeenProcess): Account {
	const own = readProcessEnvironment(pid);
	return own ? describe(own) : {variables: {}, secrets: {}};
}

/** Adds what Gemini has just taken from a `.env` file, which may say something else by the time of a fork. */
export function correctByHook(account: Account): Account {
	const [saved = {}] = listSavedVariables(process.cwd(), applyVariables(account, launchEnvironment()));
	const unset = Object.keys(saved).filter(name => account.variables[name] === '');
	const added = describeVariables(
		saved,
		unset.filter(name => plain.includes(name)),
		unset.filter(name => secret.includes(name)),
	);
	const variables = Object.entries({...account.variables, ...added.variables});
	return {
		variables: Object.fromEntries(variables.filter(([name]) => !(name in added.secrets))),
		secrets: {...account.secrets, ...added.secrets},
	};
}

export const readRestrictions = () => [];

const keyOfSignIn: Record<string, string> = {'gemini-api-key': 'GEMINI_API_KEY', 'vertex-ai': 'GOOGLE_API_KEY'};

export function requireEnvironment(session: Session): Environment {
	const own = session.account ? applyVariables(session.account, launchEnvironment()) : launchEnvironment();
	const signIn = readSettingsIn(geminiHome(own)).security?.auth?.selectedType ?? 'gemini-api-key';
	const saved = listSavedVariables(session.cwd, own);
	return withoutNesting(restoreVariables(session, {saved, isNeeded: name => name === keyOfSignIn[signIn]}));
}
