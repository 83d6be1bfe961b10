import {mkdirSync, readdirSync, readFileSync, writeFileSync} from 'node:fs';
import {join} from 'node:path';
import {build} from 'esbuild';
import {expect, test} from 'vitest';
import {loadPatches} from '../../.scripts/patches.js';
import {scratchFolder} from '../support/scratch.js';

const quicker = `The package is slow.

--- a/pace/index.js
+++ b/pace/index.js
@@ -1,1 +1,1 @@
-console.log('slow');
+console.log('quick');
`;

/** Bundles `entry` beside a package called `pace`, which holds `code`. */
async function bundle({code = "console.log('slow');\n", entry = "import 'pace';", patch = quicker} = {}) {
	const folder = scratchFolder();
	const file = join(folder, 'node_modules/pace/index.js');
	mkdirSync(join(folder, 'node_modules/pace'), {recursive: true});
	writeFileSync(file, code);
	writeFileSync(join(folder, 'quicker.patch'), patch);
	const patches = loadPatches(folder);
	const stdin = {contents: entry, resolveDir: folder};
	const result = await build({stdin, bundle: true, write: false, logLevel: 'silent', plugins: [patches.plugin]});
	patches.checkAllApplied();
	return {bundled: result.outputFiles[0].text, installed: readFileSync(file, 'utf8')};
}

test('a patch changes the bundle, and leaves the installed package alone', async () => {
	const {bundled, installed} = await bundle();
	expect(bundled).toContain('quick');
	expect(installed).toBe("console.log('slow');\n");
});

test.each([
	[{code: "console.log('upgraded');\n"}, 'quicker.patch no longer applies to pace/index.js'],
	[{entry: 'console.log(1);'}, 'quicker.patch changes pace/index.js, which is never bundled'],
	[{patch: 'Only a reason.\n'}, 'quicker.patch holds no diff'],
])('with %j, the build fails', async (options, message) => {
	await expect(bundle(options)).rejects.toThrow(message);
});

test.each(readdirSync('.scripts/patches'))('%s opens with its reason', name => {
	expect(readFileSync(join('.scripts/patches', name), 'utf8')).toMatch(/^(\w.+\n)+\n--- a\//);
});
