import {fileURLToPath} from 'node:url';
import {defineConfig} from 'vitest/config';

// `--mode NAME` runs the files called *.NAME.js in place of the usual tests, and `--mode faults` both kinds in faults/.
export default defineConfig(({mode}) => ({
	root: fileURLToPath(new URL('..', import.meta.url)),
	define: {FORKLINE_VERSION: '"0.0.0"', FORKLINE_BUILD: '"test"', FORKLINE_INDEX_DIGEST: '"test"'},
	test: {
		include: [mode === 'faults' ? 'test/faults/*.{test,long}.js' : `test/**/*.${mode}.js`],
		globalSetup: 'test/support/global-setup.js',
		setupFiles: 'test/support/setup.js',
		reporters: ['default', './test/support/count-reporter.js'],
		// This only ends a test that hangs. On a busy machine, the longest stories take minutes.
		testTimeout: 600_000,
		hookTimeout: 60_000,
		maxWorkers: 3,
	},
}));
