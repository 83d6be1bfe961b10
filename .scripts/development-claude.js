import {createRequire} from 'node:module';
import {dirname, join} from 'node:path';

const require = createRequire(import.meta.url);

/** The Claude Code that `npm ci` installed. Taken from its platform package, which needs no install script. */
export function developmentClaude() {
	const musl = process.platform === 'linux' && !process.report.getReport().header.glibcVersionRuntime;
	const name = `@anthropic-ai/claude-code-${process.platform}-${process.arch}${musl ? '-musl' : ''}`;
	return join(dirname(require.resolve(`${name}/package.json`)), 'claude');
}
