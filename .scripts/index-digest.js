// The version of the search index is a digest of the code that makes one, so that nobody has to remember to raise it.
import {createHash} from 'node:crypto';
import {existsSync, readdirSync} from 'node:fs';
import {resolve} from 'node:path';
import {build} from 'esbuild';

/** The index's writer is handed a transcript that is open already, so its imports do not lead to the agents' readers. */
export const listTranscriptReaders = () =>
	readdirSync('source/agents')
		.map(name => `./source/agents/${name}/transcript/read.ts`)
		.filter(path => existsSync(path))
		.sort();

/** Without this, a module of which nothing is used would still count, for the schemas that it makes as it loads. */
const dropUnusedModules = {
	name: 'drop-unused-modules',
	setup(bundle) {
		bundle.onResolve({filter: /^\..*\.js$/}, ({path, resolveDir}) => {
			if (!resolveDir.startsWith(resolve('source'))) return undefined;
			const source = resolve(resolveDir, path.replace(/js$/, 'ts'));
			return existsSync(source) ? {path: source, sideEffects: false} : undefined;
		});
	},
};

/** Bundles the writer and the readers with all that they use, packages included. Comments and unused code drop out. */
export async function digestIndexCode(plugins) {
	const entry = [
		"export {writeIndex} from './source/features/recall/write-index.ts';",
		...listTranscriptReaders().map((path, index) => `export {openTranscript as open${index}} from '${path}';`),
	];
	const {outputFiles} = await build({
		stdin: {contents: entry.join('\n'), resolveDir: '.'},
		bundle: true,
		platform: 'node',
		format: 'esm',
		// Short names would depend on the letters of the unused code too.
		minifyWhitespace: true,
		legalComments: 'none',
		write: false,
		plugins: [dropUnusedModules, ...plugins],
	});
	const [{text: code}] = outputFiles;
	return {code, digest: createHash('sha256').update(code).digest('hex').slice(0, 12)};
}
