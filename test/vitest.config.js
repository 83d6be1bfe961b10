import {fileURLToPath} from 'node:url';
import {defineConfig} from 'vitest/config';

export default defineConfig({
	root: fileURLToPath(new URL('..', import.meta.url)),
	define: {FORKLINE_VERSION: '"0.0.0"', FORKLINE_BUILD: '"test"'},
	test: {
		include: ['test/**/*.test.{js,jsx}'],
		globalSetup: 'test/support/global-setup.js',
		setupFiles: 'test/support/setup.js',
		reporters: ['default', './test/support/count-reporter.js'],
		testTimeout: 90_000,
		hookTimeout: 60_000,
		maxWorkers: 3,
	},
});
