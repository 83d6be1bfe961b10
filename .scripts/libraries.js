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
		'./source/ui/terminal/yoga.ts',
	],
	execa: ['execa'],
	git: ['simple-git'],
	secrets: ['@secretlint/core', '@secretlint/secretlint-rule-preset-recommend'],
	markdown: ['markdown-it'],
	mcp: ['@modelcontextprotocol/sdk/server/mcp.js', '@modelcontextprotocol/sdk/server/stdio.js'],
	conf: ['conf'],
	xterm: ['@xterm/headless'],
};

export const libraryEntry = name =>
	`module.exports = {${libraries[name].map(member => `'${member}': () => require('member:${member}').all`)}};`;

/** A member is run when it is first asked for, and is imported as an ES module, whose unused parts can be left out. */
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

/** Has the program fetch a library through `loadBundle`, which the loader gives it. */
export const fromLibraries = {
	name: 'from-libraries',
	setup(bundle) {
		const libraryOf = member => Object.keys(libraries).find(name => libraries[name].includes(member));
		bundle.onResolve({filter: /./}, ({path, namespace}) => {
			const member = path.endsWith('/yoga.js') ? './source/ui/terminal/yoga.ts' : path;
			return libraryOf(member) && {path: member, namespace: namespace === 'library' ? 'fetched' : 'library'};
		});
		bundle.onLoad({filter: /./, namespace: 'library'}, ({path}) => ({
			contents: `export * from '${path}'; export {default} from '${path}';`,
		}));
		bundle.onLoad({filter: /./, namespace: 'fetched'}, ({path}) => ({
			contents: `module.exports = loadBundle('${libraryOf(path)}')[${JSON.stringify(path)}]();`,
		}));
	},
};
