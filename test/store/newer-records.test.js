import {appendFileSync, readFileSync} from 'node:fs';
import {join} from 'node:path';
import {expect, test} from 'vitest';
import {checkLogs} from '../../source/features/doctor/store-checks.js';
import {journalPath} from '../../source/model/journal.js';
import {scratchFolder} from '../support/scratch.js';

test('a repair mends damage, and keeps a record with a value from a newer version', () => {
	const store = scratchFolder();
	const project = {root: join(store, 'shop'), store};
	const created = {v: 1, at: 1, type: 'session.created', session: 'aaaaaaaa', name: 'a', cwd: '/', args: []};
	const newer = [{source: {session: 'bbbbbbbb', via: 'teleport'}}, {args: {model: 'opus'}}].map(change =>
		JSON.stringify({...created, ...change}),
	);
	appendFileSync(journalPath(project), `${newer[0]}\n`);
	expect(checkLogs(project)).toMatchObject({status: 'ok', detail: expect.stringContaining('1 record kept')});

	appendFileSync(journalPath(project), `{"v":1,"at":2,"ty${newer[1]}\ngarbage\n`);
	const finding = checkLogs(project);
	expect(finding.detail).toMatch(/damaged at line 2, 3$/);
	finding.repair();
	expect(
		readFileSync(journalPath(project), 'utf8')
			.trim()
			.split(/\s*\n\s*/),
	).toEqual(newer);
	expect(checkLogs(project).status).toBe('ok');
});
