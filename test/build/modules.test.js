import {mkdtempSync, rmSync, writeFileSync} from 'node:fs';
import {createRequire} from 'node:module';
import {tmpdir} from 'node:os';
import {join} from 'node:path';
import {build} from 'esbuild';
import {expect, onTestFinished, test} from 'vitest';
import {compileModules} from '../../.scripts/modules.js';

/** Builds the files, and runs main.ts. They tell what has run by calling `note`. */
async function runFiles(files) {
	const folder = mkdtempSync(join(tmpdir(), 'modules-'));
	onTestFinished(() => rmSync(folder, {recursive: true}));
	for (const [name, code] of Object.entries(files)) writeFileSync(join(folder, name), code);
	const {plugin, usedExports} = await compileModules(folder);
	const options = {bundle: true, format: 'cjs', platform: 'node', external: ['zod/mini'], write: false};
	const {outputFiles} = await build({...options, entryPoints: [join(folder, 'main.ts')], plugins: [plugin]});
	const module = {};
	const notes = [];
	const note = text => notes.push(text);
	new Function('module', 'require', 'note', outputFiles[0].text)(module, createRequire(import.meta.url), note);
	return {main: module.exports, notes, usedExports};
}

test('a file runs once, when one of its exports is first used', async () => {
	const {main, notes} = await runFiles({
		'main.ts': `
			import {Cart, total} from './cart.js';
			import {tax} from './tax.js';
			export const pay = () => ({total, size: new Cart().size});
			export const refund = () => tax;
			export const later = async () => (await import('./cart.js')).total;`,
		'cart.ts': `note('cart'); export const total = 3; export class Cart {size = 2}`,
		'tax.ts': `note('tax'); export const tax = 1;`,
	});
	expect(notes).toEqual([]);
	expect(main.pay()).toEqual({total: 3, size: 2});
	expect(await main.later()).toBe(3);
	expect(notes).toEqual(['cart']);
});

test("a file's schema is made once, when it is first used, and a local name may hide it", async () => {
	const {main, notes, usedExports} = await runFiles({
		'main.ts': `
			import * as z from 'zod/mini';
			const id = z.literal(note('id'));
			export const item = z.object({
				id,
				name: z.string(),
			});
			export const echo = (id: string) => ({id, text: 'item.id'});`,
	});
	expect(main.echo('mine')).toEqual({id: 'mine', text: 'item.id'});
	expect(notes).toEqual([]);
	expect(main.item.parse({id: 1, name: 'tea'})).toEqual({id: 1, name: 'tea'});
	expect(main.item).toBe(main.item);
	expect(notes).toEqual(['id']);
	expect(usedExports).toEqual(new Map([['zod/mini', new Set(['literal', 'object', 'string'])]]));
});

test("a pattern that needs Unicode's tables is made at its first use, also where esbuild rewrites it", async () => {
	const {main} = await runFiles({'main.ts': 'export const emoji = /\\p{Extended_Pictographic}/u;'});
	expect(Object.getOwnPropertyDescriptor(main, 'emoji')).not.toHaveProperty('value');
	expect(main.emoji.test('🙂')).toBe(true);
});

test('an export that could change later is refused', async () => {
	await expect(runFiles({'main.ts': 'export let count = 0;'})).rejects.toThrow('main.js exports the variable count');
});
