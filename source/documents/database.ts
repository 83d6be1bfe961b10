import {readFileSync} from 'node:fs';
import {join} from 'node:path';
import {parse} from 'dotenv';
import {attempt, tryStat} from '../system/files.js';
import {decodeText} from '../text/decode.js';

const usualPorts: Record<string, string> = {
	'postgres:': '5432',
	'postgresql:': '5432',
	'mysql:': '3306',
	'mongodb:': '27017',
	'redis:': '6379',
};

function readDatabaseUrl(envFile: string): string | undefined {
	if (!tryStat(envFile)?.isFile()) return undefined;
	// A `#` inside a word is part of a password. Taken for a comment, it would leave that password's start as the host.
	const text = attempt(() => decodeText(readFileSync(envFile)).replace(/(?<=\S)#/g, '%23'));
	return text && parse(text).DATABASE_URL;
}

/** The credentials are removed before parsing: a password with `/` or `#` in it would be read as part of the name. */
function parseWithoutCredentials(given: string): URL | undefined {
	const withoutCredentials = given.replace(/\/\/.*@/, '//');
	const withoutJdbcParts = withoutCredentials.replace(/^jdbc:/, '').replace(/;.*/, '');
	return attempt(() => new URL(withoutJdbcParts));
}

/** The database that work in a folder would touch, as `host:port/name` and no more. */
export function databaseTarget(top: string): string | null {
	const given =
		process.env.DATABASE_URL || readDatabaseUrl(join(top, '.env.local')) || readDatabaseUrl(join(top, '.env'));
	const url = given && parseWithoutCredentials(given);
	if (!url) return null;
	const port = url.port || usualPorts[url.protocol];
	const address = port ? `${url.hostname}:${port}` : url.hostname;
	return address + url.pathname;
}
