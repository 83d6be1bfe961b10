import {writeFileSync} from 'node:fs';
import {join} from 'node:path';
import {expect, onTestFinished, test, vi} from 'vitest';
import {databaseTarget} from '../../source/documents/database.js';
import {scratchFolder} from '../support/scratch.js';

test.each([
	['DATABASE_URL=postgres://app:secret@db/shop # the usual one', 'db:5432/shop'],
	['export DATABASE_URL = "postgres://app:p/w#d@db:6000/shop"\r\n', 'db:6000/shop'],
	["DATABASE_URL=mysql://old/shop\nDATABASE_URL='mysql://new/shop'", 'new:3306/shop'],
	['DATABASE_URL=jdbc:sqlserver://db:1433;password=secret', 'db:1433'],
	['DATABASE_URL=postgres://app:123#d@db/shop', 'db:5432/shop'],
	['# DATABASE_URL=postgres://db/shop', null],
	['HELP="set\nDATABASE_URL=postgres://db/shop\nfirst"', null],
])('a .env of %j names %s', (content, target) => {
	vi.stubEnv('DATABASE_URL', '');
	onTestFinished(() => vi.unstubAllEnvs());
	const folder = scratchFolder();
	writeFileSync(join(folder, '.env'), content);
	expect(databaseTarget(folder)).toBe(target);
});
