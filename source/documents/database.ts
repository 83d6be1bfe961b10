import {readFileSync} from 'node:fs';
import {join} from 'node:path';
import {attempt, tryStat} from '../system/files.js';
import {decodeText} from '../text/decode.js';

const usualPorts: Record<string, string> = {
	'postgres:': '5432',
	'postgresql:': '5432',
	'mysql:': '3306',
	'mongodb:': '27017',
	'redis:': '6379',
};

function fromFile(path: string): string | undefined {
	const text = tryStat(path)?.isFile() ? attempt(() => decodeText(readFileSync(path))) : undefined;
	return [...(text ?? '').matchAll(/^\s*(?:export\s+)?DATABASE_URL\s*=\s*["']?([^\s"']+)/gm)].at(-1)?.[1];
}

/** The database that work in a folder would touch, as `host:port/name` and no more. */
export function databaseTarget(top: string): string | null {
	const given = process.env.DATABASE_URL || fromFile(join(top, '.env.local')) || fromFile(join(top, '.env'));
	// Credentials go first: a password with `/` or `#` in it would be parsed as part of the name.
	const url = given
		? attempt(
				() =>
					new URL(
						given
							.replace(/^jdbc:/, '')
							.replace(/\/\/.*@/, '//')
							.replace(/;.*/, ''),
					),
			)
		: undefined;
	if (!url) return null;
	const port = url.port || usualPorts[url.protocol];
	return `${url.hostname}${port ? `:${port}` : ''}${url.pathname}`;
}
