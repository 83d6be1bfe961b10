/** Each large library is a bundle of its own, so that a start loads only those that it uses. */
export const libraries = {
	screen: [
		'ink',
		'react',
		'react/jsx-runtime',
		'ink-select-input',
		'chalk',
		'wrap-ansi',
		'fuzzysort',
		'./source/screen/terminal/yoga.ts',
	],
	execa: ['execa'],
	git: ['simple-git'],
	secrets: ['@secretlint/core', '@secretlint/secretlint-rule-preset-recommend'],
	markdown: ['markdown-it'],
	mcp: ['@modelcontextprotocol/sdk/server/mcp.js', '@modelcontextprotocol/sdk/server/stdio.js'],
	conf: ['conf'],
	shell: ['unbash'],
	encodings: ['jschardet', '@exodus/bytes/encoding.js'],
	xterm: ['@xterm/headless'],
};

/** The code of a library's entry point: a function for each member, which loads that member. */
export function libraryEntry(name) {
	const loaders = libraries[name].map(member => `'${member}': () => require('member:${member}').all`);
	return `module.exports = {${loaders.join(',')}};`;
}

const findLibrary = member => Object.keys(libraries).find(name => libraries[name].includes(member));

/** Imports each member as an ES module, so that esbuild can leave out the parts that it does not use. */
export const asMembers = {
	name: 'as-members',
	setup(bundle) {
		bundle.onResolve({filter: /^member:/}, ({path}) => ({path: path.slice('member:'.length), namespace: 'member'}));
		bundle.onLoad({filter: /./, namespace: 'member'}, ({path}) => ({
			contents: `import * as members from '${path}'; export const all = {...members, __esModule: true};`,
			resolveDir: '.',
		}));
	},
};

/** The code of an entry point that has these exports of a package, and no others. */
function smallEntry(name, exports) {
	const members = [...exports].map(member => `${member}: members.${member}`);
	return `import * as members from '${name}'; module.exports = {${members.join(',')}};`;
}

/**
 * Gives a program its packages. A library comes through `loadBundle`, which the loader gives it. Any other package is
 * made by `bundleAlone` into one function of the program's own bundle.
 */
export function fromPackages(usedExports, bundleAlone) {
	const bundled = new Map();

	async function load({path}) {
		const library = findLibrary(path);
		if (library) return {contents: `module.exports = loadBundle('${library}')[${JSON.stringify(path)}]();`};
		if (!usedExports.has(path)) throw new Error(`${path} needs a static import, or a place among the libraries`);
		if (!bundled.has(path)) bundled.set(path, bundleAlone(smallEntry(path, usedExports.get(path))));
		return {contents: await bundled.get(path)};
	}

	function setup(bundle) {
		const resolved = path => ({path, namespace: 'package'});
		bundle.onResolve({filter: /\/yoga\.js$/}, () => resolved('./source/screen/terminal/yoga.ts'));
		bundle.onResolve({filter: /^[^.]/, namespace: 'module'}, ({path}) =>
			path.startsWith('node:') ? undefined : resolved(path),
		);
		bundle.onLoad({filter: /./, namespace: 'package'}, load);
	}

	return {name: 'from-packages', setup};
}
