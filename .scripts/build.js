import {createHash} from 'node:crypto';
import {chmodSync, cpSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync} from 'node:fs';
import {join} from 'node:path';
import {build} from 'esbuild';
import {digestIndexCode} from './index-digest.js';
import {asMembers, fromPackages, libraries, libraryEntry} from './libraries.js';
import {compileModules} from './modules.js';
import {loadPatches} from './patches.js';
import {standIns} from './stand-ins.js';

const {version} = JSON.parse(readFileSync('package.json', 'utf8'));

const patches = loadPatches('.scripts/patches');

/** Names this build by all that goes into it. */
function hashSources() {
	const hash = createHash('sha256').update(readFileSync('package.json'));
	for (const folder of ['source', 'assets', '.scripts']) {
		const files = readdirSync(folder, {recursive: true, withFileTypes: true}).filter(entry => entry.isFile());
		for (const path of files.map(file => join(file.parentPath ?? file.path, file.name)).sort()) {
			hash.update(path).update(readFileSync(path));
		}
	}
	return hash.digest('hex').slice(0, 12);
}

const shared = {
	bundle: true,
	platform: 'node',
	target: 'node20',
	format: 'cjs',
	supported: {'dynamic-import': false},
	minify: !process.env.READABLE,
	metafile: true,
	legalComments: 'none',
	logLevel: 'warning',
	plugins: [standIns, patches.plugin],
	// The package's default entry is a UMD module, whose imports cannot be bundled.
	alias: {'jsonc-parser': 'jsonc-parser/lib/esm/main.js'},
	define: {
		'process.env.NODE_ENV': '"production"',
		'process.env.DEV': '"false"',
		'import.meta.url': '"file:///"',
		FORKLINE_INDEX_DIGEST: JSON.stringify((await digestIndexCode([patches.plugin])).digest),
		FORKLINE_VERSION: JSON.stringify(version),
		FORKLINE_BUILD: JSON.stringify(`${version}-${hashSources()}`),
	},
};

/** The licence of each package that the bundles hold. */
function readLicences(results) {
	const inputs = results.flatMap(result => Object.keys(result.metafile.inputs));
	const folders = new Set(inputs.map(path => /^.*node_modules\/(@[^/]+\/)?[^/]+/.exec(path)?.[0]).filter(Boolean));
	return [...folders].sort().map(folder => {
		const {name, license} = JSON.parse(readFileSync(join(folder, 'package.json'), 'utf8'));
		const file = readdirSync(folder).find(entry => /^licen[cs]e/i.test(entry));
		return `## ${name} (${license})\n\n${file ? readFileSync(join(folder, file), 'utf8') : ''}`;
	});
}

/** The loader reads a bundle as one byte a character, which is quicker than UTF-8. */
const escapeNonAscii = code =>
	code.replace(/[^\0-\x7f]/g, unit => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`);

const results = [];

async function bundle(options) {
	const result = await build({...shared, ...options, write: false});
	results.push(result);
	return result.outputFiles[0].text;
}

const fromCode = contents => ({stdin: {contents, resolveDir: '.'}});

/** Writes a bundle as one function, which source/boot/load-program.ts calls. */
async function writeBundle(name, options) {
	const code = escapeNonAscii(await bundle(options));
	writeFileSync(`dist/bundles/${name}.js`, `(function(module,require,__dirname,loadBundle){${code}})`);
}

const programs = {commands: 'source/cli/main.ts', hooks: 'source/hooks/main.ts'};
const modules = await compileModules('source');
const packages = fromPackages(modules.usedExports, entry => bundle(fromCode(entry)));

rmSync('dist', {recursive: true, force: true});
mkdirSync('dist/bundles', {recursive: true});
await Promise.all([
	build({...shared, entryPoints: ['source/boot/cli.ts'], outfile: 'dist/cli.js'}),
	build({...shared, entryPoints: ['source/boot/hook.ts'], outfile: 'dist/hook.cjs'}),
	...Object.entries(programs).map(([name, entry]) =>
		writeBundle(name, {entryPoints: [entry], plugins: [packages, modules.plugin]}),
	),
	...Object.keys(libraries).map(name =>
		writeBundle(name, {...fromCode(libraryEntry(name)), plugins: [asMembers, ...shared.plugins]}),
	),
]);
patches.checkAllApplied();
cpSync('assets', 'dist/assets', {recursive: true, filter: path => !path.includes('pictures')});
await build({
	entryPoints: ['source/agents/claude/mod.ts'],
	format: 'esm',
	outfile: 'dist/assets/plugin/hooks/mod.js',
	logLevel: 'warning',
});
writeFileSync('dist/package.json', '{"type": "commonjs"}\n');
writeFileSync('dist/THIRD-PARTY.md', `# Bundled packages\n\n${readLicences(results).join('\n')}`);
chmodSync('dist/cli.js', 0o755);
