import {readdirSync} from 'node:fs';
import {describe, expect, test} from 'vitest';
import {startApp} from '../support/app.js';
import {useInstalledPackage} from '../support/install.js';
import {doTheMainJob} from '../support/main-job.js';

describe.each([
	['npm pack', 'tmux'],
	['a git URL', 'background'],
])('installed from %s', (origin, host) => {
	const {folder, cli} = useInstalledPackage(origin);

	test('holds the bundle and nothing else', () => {
		expect(readdirSync(folder).sort()).toEqual(['LICENSE', 'README.md', 'dist', 'package.json']);
		expect(readdirSync(folder, {recursive: true}).filter(path => /\.node$|demo|claude-code/.test(path))).toEqual([]);
	});

	test(`does the main job through the screen on ${host}`, async () => {
		const app = await startApp({host, cli});
		await doTheMainJob(app, host === 'tmux' ? ['C-b', 'd'] : ['C-z']);
	});
});
