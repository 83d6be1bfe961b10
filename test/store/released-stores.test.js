import {cpSync, readdirSync, renameSync} from 'node:fs';
import {join} from 'node:path';
import {expect, test} from 'vitest';
import {folderKey} from '../../source/store/project.js';
import {startApp} from '../support/app.js';
import {filesUnder} from '../support/files.js';
import {checkout} from '../support/world.js';

const fixtures = join(checkout, 'test/fixtures');

// Each folder was written by a release, with test/support/make-fixture.js. None is ever changed or removed.
test.each(readdirSync(fixtures))('a store written by %s opens whole, and can be written to', async release => {
	const app = await startApp();
	const copy = join(app.root, 'fixture');
	cpSync(join(fixtures, release), copy, {recursive: true});
	for (const path of filesUnder(copy)) app.write(path, app.read(path).replaceAll('/scratch', app.root));
	cpSync(join(copy, 'store'), join(app.state, 'projects', folderKey(app.project)), {recursive: true});
	cpSync(join(copy, 'config.json'), join(app.env.HOME, '.config/forkline/config.json'));
	// The other machine cannot be reached.
	app.write(join(app.root, 'bin/ssh'), '#!/bin/sh\nexit 255\n', {mode: 0o755});
	renameSync(join(copy, 'documents'), join(app.project, '.forkline'));

	for (const {args, reply} of JSON.parse(app.read(join(copy, 'replies.json'))))
		expect(await app.json(...args), args.join(' ')).toMatchObject(reply);
	expect((await app.json('doctor')).checks.find(({name}) => name === 'store').status).toBe('ok');
	expect((await app.json('handoff', 'status', '--task', 'tax')).verdict).not.toBe('corrupted');
	expect((await app.json('handoff', 'write', '--task', 'tax', 'Later.')).generation).toBe(3);
});

test("a project's store keeps its name", () => {
	expect(folderKey('/home/user/shop')).toBe('shop-8b61146cd510587a');
});
