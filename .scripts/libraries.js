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

/** Makes the program import each library through `loadBundle`, which the loader gives it. */
export const fromLibraries = {
	name: 'from-libraries',
	setup(bundle) {
		bundle.onResolve({filter: /./}, ({path, namespace}) => {
			const member = path.endsWith('/yoga.js') ? './source/screen/terminal/yoga.ts' : path;
			if (!findLibrary(member)) return undefined;
			// An import passes through an ES module (`library`) to the call that loads the bundle (`fetched`).
			return {path: member, namespace: namespace === 'library' ? 'fetched' : 'library'};
		});
		bundle.onLoad({filter: /./, namespace: 'library'}, ({path}) => ({
			contents: `export * from '${path}'; export {default} from '${path}';`,
		}));
		bundle.onLoad({filter: /./, namespace: 'fetched'}, ({path}) => ({
			contents: `module.exports = loadBundle('${findLibrary(path)}')[${JSON.stringify(path)}]();`,
		}));
	},
};
