import {readFileSync} from 'node:fs';
import {resolve} from 'node:path';

const quickText = JSON.stringify(resolve('.scripts/quick-text.js'));
const quickOutput = JSON.stringify(resolve('.scripts/quick-output.js'));

/** Changes to bundled packages. The build fails if one no longer applies. */
const edits = [
	// Ink's developer tools would bring a WebSocket client and a top-level await along.
	[/ink\/build\/reconciler\.js$/, ["await import('./devtools.js')", ''], ['? await loadPackageJson()', '? undefined']],
	// Ink draws every row of each frame anew.
	[
		/ink\/build\/renderer\.js$/,
		[
			"import Output from './output.js';",
			`import Whole from './output.js'; import {rowByRow} from ${quickOutput}; const Output = rowByRow(Whole);`,
		],
	],
	// Ink forgets after each frame how it split each line, though few lines change.
	[
		/ink\/build\/output\.js$/,
		['caches = new OutputCaches();', 'caches = lastingCaches();'],
		[
			/$/,
			'\nlet lasting; function lastingCaches() { if (!lasting || lasting.styledChars.size > 300) lasting = new OutputCaches(); return lasting; }',
		],
	],
	[
		/ansi-tokenize\/build\/tokenize\.js$/,
		[/new Intl\.Segmenter\(.*\)/, 'quickSegmenter'],
		[/^/, `import {quickSegmenter} from ${quickText};`],
	],
	[
		/slice-ansi\/tokenize-ansi\.js$/,
		[
			/const (\w+) = new Intl\.Segmenter\(.*\)/,
			'let made; const $1 = {segment: text => (made ??= new Intl.Segmenter()).segment(text)}',
		],
	],
	// Most characters have the style of the one before, so they share one list, and nothing is worked out between them.
	[
		/ansi-tokenize\/build\/styledChars\.js$/,
		['styles: [...codes]', 'styles: codes'],
		[
			/else \{(?=\s+ret \+= ansiCodesToString\(diff)/,
			'else if (chars[i - 1].styles !== char.styles && chars[i - 1].styles.length + char.styles.length > 0) {',
		],
	],

	// Claude waits for the MCP server. Ajv, a third of its code, checks forms, which it never asks a user to fill in.
	[
		/sdk\/dist\/esm\/server\/index\.js$/,
		[/import \{ AjvJsonSchemaValidator \}.*/, ''],
		[' ?? new AjvJsonSchemaValidator()', ''],
	],
	// secretlint's profiler keeps every mark for good.
	[/@secretlint\/profiler\//, [/[\s\S]*/, 'export const secretLintProfiler = {mark() {}};']],
];

function edited(path, changes) {
	let code = readFileSync(path, 'utf8');
	for (const [from, to] of changes) {
		if (code.replace(from, to) === code) throw new Error(`${path} no longer has ${from}`);
		code = code.replace(from, to);
	}
	return code;
}

const virtual = {
	'string-width': `import {quickWidth} from ${quickText}; export default text => quickWidth(text, slow => require('string-width').default(slow));`,
	child_process: ['spawn', 'execFileSync']
		.map(name => `export const ${name} = (...args) => require('child_process').${name}(...args);`)
		.join('\n'),
};

export const standIns = {
	name: 'stand-ins',
	setup(bundle) {
		const standIn = path => ({path, namespace: 'stand-in'});
		for (const [filter, ...changes] of edits) bundle.onLoad({filter}, ({path}) => ({contents: edited(path, changes)}));
		bundle.onResolve({filter: /^yoga-layout$/}, () => ({path: resolve('source/ui/terminal/yoga.ts')}));
		bundle.onResolve({filter: /^string-width$/, namespace: 'file'}, () => standIn('string-width'));
		// These two import child_process for what they seldom do, and loading it takes a fifth of a hook's time.
		bundle.onResolve({filter: /^node:child_process$/}, ({importer}) =>
			/\/commander\/|process-table\.ts$/.test(importer) ? standIn('child_process') : undefined,
		);
		bundle.onLoad({filter: /./, namespace: 'stand-in'}, ({path}) => ({contents: virtual[path], resolveDir: '.'}));
	},
};
