// Compiles each file of source/ to a function that runs when one of its exports is first used, and no sooner.
// A start thus makes no schema, loads no package and reads no cached code but those of the files that it uses.
import {readdirSync} from 'node:fs';
import {dirname, join, relative} from 'node:path';
import {build, transform} from 'esbuild';

/** A file's name, as an import spells it. */
const asImported = path => path.replace(/\.tsx?$/, '.js');

const isPackage = specifier => !/^(\.|node:)/.test(specifier);

/** What esbuild writes for `import * as NAME`, for an import of names, and for a file's exports. */
const wrappedImport = /__toESM\((require\("[^"]+"\))(?:, 1)?\)/g;
const importLine = /^var (\w+) = require\("([^"]+)"\);$/gm;
const exportList = /^var (\w+) = \{\};\n(?:__export\(\1, \{\n([^}]*)\}\);\n)?module\.exports = __toCommonJS\(\1\);$/m;

/** A constant of the file that is a schema, or a pattern that needs Unicode's tables. Both are slow to make. */
const slowConstant = /^const (\w+) = ((?:z\.|(?:\/|new RegExp\().*\\p\{).*(?:\n[ })\]].*)*);$/gm;

/** Exports become plain values, which are quicker to make and to read than esbuild's getters. */
function exportValues(code, path) {
	const [statements, , getters = ''] = exportList.exec(code) ?? [];
	if (!statements) return code;
	const slow = [...code.matchAll(slowConstant)].map(([, name]) => name);
	const members = getters.replace(/(\w+): \(\) => ([\w.]+)/g, (_, name, value) => {
		if (code.match(`\nlet ${value}\\b`)) throw new Error(`${path} exports the variable ${name}; export a function`);
		return slow.includes(value) ? `get ${name}() {return ${value}}` : `${name}: ${value}`;
	});
	return `${code.replace(statements, '')}module.exports = {${members}};`;
}

/** Each slow constant becomes a getter of `lateConstants`. esbuild points its uses there, since it knows the scopes. */
async function makeAtFirstUse(code) {
	const constants = [...code.matchAll(slowConstant)];
	if (constants.length === 0) return code;
	const getters = constants.map(
		([, name, value]) => `get ${name}() {return Object.defineProperty(this, "${name}", {value: ${value}}).${name}}`,
	);
	const define = Object.fromEntries(constants.map(([, name]) => [name, `lateConstants.${name}`]));
	const changed = `"use strict"; const lateConstants = {${getters.join(',')}};${code.replace(slowConstant, '')}`;
	return (await transform(changed, {define})).code;
}

/** `import {a} from 'x'` is `import_x.a` at each use, so the use can do the loading. A namespace loads at once. */
function importAtFirstUse(code) {
	const specifiers = new Map();
	const declared = code.replace(importLine, (line, name, specifier) => {
		if (!name.startsWith('import_')) return line;
		specifiers.set(name, specifier);
		return `var ${name};`;
	});
	return declared.replace(/\bimport_\w+(?=\.)/g, name =>
		specifiers.has(name) ? `(${name} ??= require("${specifiers.get(name)}"))` : name,
	);
}

function noteUsedExports(code, used) {
	for (const [, name, specifier] of code.matchAll(importLine)) {
		if (!isPackage(specifier)) continue;
		const names = [...code.matchAll(new RegExp(`\\b${name}\\.(\\w+)`, 'g'))].map(([, member]) => member);
		used.set(specifier, new Set([...(used.get(specifier) ?? []), ...names]));
	}
}

/** Gives an esbuild plugin that serves the compiled files, and the exports of each package that they use. */
export async function compileModules(folder) {
	const files = readdirSync(folder, {recursive: true}).filter(path => /\.tsx?$/.test(path));
	const {outputFiles} = await build({
		entryPoints: files.map(path => join(folder, path)),
		outdir: folder,
		outbase: folder,
		format: 'cjs',
		target: 'node20',
		supported: {'dynamic-import': false},
		write: false,
	});
	const modules = new Map();
	const usedExports = new Map();
	for (const {path, text} of outputFiles) {
		const code = text.replace(wrappedImport, '$1');
		noteUsedExports(code, usedExports);
		modules.set(relative('.', path), makeAtFirstUse(importAtFirstUse(exportValues(code, path))));
	}

	function setup(bundle) {
		const resolved = path => ({path, namespace: 'module'});
		bundle.onResolve({filter: /\.tsx?$/}, ({path}) => resolved(asImported(relative('.', path))));
		bundle.onResolve({filter: /^\./, namespace: 'module'}, ({path, importer}) =>
			resolved(join(dirname(importer), path)),
		);
		bundle.onLoad({filter: /./, namespace: 'module'}, async ({path}) => ({contents: await modules.get(path)}));
	}

	return {plugin: {name: 'modules', setup}, usedExports};
}
