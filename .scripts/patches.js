// Applies the unified diffs in patches/ to packages as they are bundled. node_modules itself is never changed.
import {readdirSync, readFileSync} from 'node:fs';
import {join} from 'node:path';
import {applyPatch, parsePatch} from 'diff';

/** A diff names its file from node_modules on, as in `b/ink/build/output.js`. */
function readPatches(folder) {
	const names = readdirSync(folder).filter(name => name.endsWith('.patch'));
	return names.sort().flatMap(name => {
		const diffs = parsePatch(readFileSync(join(folder, name), 'utf8'));
		if (diffs.some(diff => !diff.newFileName || diff.hunks.length === 0)) throw new Error(`${name} holds no diff`);
		return diffs.map(diff => ({name, diff, file: diff.newFileName.replace(/^b\//, '')}));
	});
}

/** Gives an esbuild plugin, and a check to run once every bundle is built. */
export function loadPatches(folder) {
	const patches = readPatches(folder);
	const unused = new Set(patches);

	function patchFile({path}) {
		const matching = patches.filter(patch => path.endsWith(`/node_modules/${patch.file}`));
		if (matching.length === 0) return undefined;
		let contents = readFileSync(path, 'utf8');
		for (const patch of matching) {
			contents = applyPatch(contents, patch.diff);
			if (contents === false) throw new Error(`${patch.name} no longer applies to ${patch.file}`);
			unused.delete(patch);
		}
		return {contents};
	}

	return {
		plugin: {
			name: 'patches',
			setup: bundle => bundle.onLoad({filter: /\/node_modules\//, namespace: 'file'}, patchFile),
		},
		checkAllApplied() {
			const problems = [...unused].map(patch => `${patch.name} changes ${patch.file}, which is never bundled`);
			if (problems.length > 0) throw new Error(problems.join('\n'));
		},
	};
}
