import {readdirSync} from 'node:fs';
import {expect, test} from 'vitest';
import {startApp} from './app.js';
import {useInstalledPackage} from './install.js';
import {doTheMainJob} from './main-job.js';

export function testInstalledFrom(origin, host) {
	const {folder, cli} = useInstalledPackage(origin);

	test(`installed from ${origin}, it holds the bundle and nothing else`, () => {
		expect(readdirSync(folder).sort()).toEqual(['LICENSE', 'README.md', 'dist', 'package.json']);
		expect(readdirSync(folder, {recursive: true}).filter(path => /\.node$|demo|claude-code/.test(path))).toEqual([]);
	});

	test(`installed from ${origin}, it does the main job through the screen on ${host}`, async () => {
		const app = await startApp({host, cli});
		await doTheMainJob(app, host === 'tmux' ? ['C-b', 'd'] : ['C-z']);
	});
}
