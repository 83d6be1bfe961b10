import {createHash} from 'node:crypto';
import {chmodSync, cpSync, readdirSync, readFileSync, rmSync, writeFileSync} from 'node:fs';
import {join} from 'node:path';
import {build} from 'esbuild';

const {version} = JSON.parse(readFileSync('package.json', 'utf8'));

function fingerprint() {
	const hash = createHash('sha256').update(readFileSync('package.json'));
	for (const folder of ['source', 'assets', '.scripts']) {
		const files = readdirSync(folder, {recursive: true, withFileTypes: true}).filter(entry => entry.isFile());
		for (const path of files.map(file => join(file.parentPath ?? file.path, file.name)).sort()) {
			hash.update(path).update(readFileSync(path));
		}
	}
	return hash.digest('hex').slice(0, 12);
}

/** Ink's developer tools would bring a WebSocket client along, and secretlint's profiler keeps every mark for good. */
const withoutDevtools = {
	name: 'without-devtools',
	setup(bundle) {
		bundle.onLoad({filter: /ink\/build\/devtools\.js$/}, () => ({contents: ''}));
		bundle.onLoad({filter: /@secretlint\/profiler\//}, () => ({
			contents: 'export const secretLintProfiler = {mark() {}};',
		}));
	},
};

const shared = {
	bundle: true,
	platform: 'node',
	target: 'node20',
	minify: true,
	metafile: true,
	legalComments: 'none',
	logLevel: 'warning',
	plugins: [withoutDevtools],
	define: {
		'process.env.NODE_ENV': '"production"',
		FORKLINE_VERSION: JSON.stringify(version),
		FORKLINE_BUILD: JSON.stringify(`${version}-${fingerprint()}`),
	},
};

function notices(results) {
	const inputs = results.flatMap(result => Object.keys(result.metafile.inputs));
	const folders = new Set(inputs.map(path => /^.*node_modules\/(@[^/]+\/)?[^/]+/.exec(path)?.[0]).filter(Boolean));
	return [...folders].sort().map(folder => {
		const {name, license} = JSON.parse(readFileSync(join(folder, 'package.json'), 'utf8'));
		const file = readdirSync(folder).find(entry => /^licen[cs]e/i.test(entry));
		return `## ${name} (${license})\n\n${file ? readFileSync(join(folder, file), 'utf8') : ''}`;
	});
}

rmSync('dist', {recursive: true, force: true});
const results = await Promise.all([
	build({
		...shared,
		entryPoints: {cli: 'source/cli.ts', 'hook-deferred': 'source/hooks/hook-deferred.ts'},
		outdir: 'dist',
		format: 'esm',
		splitting: true,
		banner: {js: "import{createRequire as __require}from'node:module';const require=__require(import.meta.url);"},
	}),
	// The hook runs at every turn, and Node starts one CommonJS file faster than a graph of modules.
	build({
		...shared,
		entryPoints: ['source/hook.ts'],
		outfile: 'dist/hook.cjs',
		format: 'cjs',
		external: ['./hook-deferred.js'],
	}),
]);
cpSync('assets', 'dist/assets', {recursive: true, filter: path => !path.includes('pictures')});
writeFileSync('dist/package.json', '{"type": "module"}\n');
writeFileSync('dist/THIRD-PARTY.md', `# Bundled packages\n\n${notices(results).join('\n')}`);
chmodSync('dist/cli.js', 0o755);
