// Deny and ask rules that mean the same on another machine, where the project and the home folder have other paths.

import {homedir} from 'node:os';
import {join} from 'node:path';
import * as z from 'zod/mini';
import {findCheckout} from '../../git/checkout.js';
import {attempt} from '../../system/files.js';
import type {Setup} from '../diagnostics.js';
import {pickFlags, takeFlags} from './flags.js';
import {claudeHome} from './home.js';
import {anchorRules, loadAnchoredSettings, readLayers, toPattern} from './settings.js';

type Rules = {deny: string[]; ask: string[]};

const list = z.catch(z.array(z.string()), []);
const rulesSchema = z.object({permissions: z.object({deny: list, ask: list})});

/** On their way, rules have these marks in place of the folders that every machine has. */
function listFolders(cwd: string): [mark: string, folder: string][] {
	const checkout = attempt(() => findCheckout(cwd));
	return [
		['{checkout}', checkout?.top ?? cwd],
		['{project}', checkout?.main ?? cwd],
	];
}

function readRulesInForce(setup: Setup): Rules {
	const home = claudeHome(setup.account);
	const flag = takeFlags(setup.args, ['--settings']).values.get('--settings');
	const layers = readLayers({...setup, args: takeFlags(setup.args, ['--settings']).rest});
	const all = [
		{values: attempt(() => loadAnchoredSettings(flag, setup.cwd)), folder: setup.cwd},
		...layers.map(({values, place}) => ({values, folder: place === join(home, 'settings.json') ? home : setup.cwd})),
	];
	const read = (kind: keyof Rules) =>
		all.flatMap(({values, folder}) => anchorRules(rulesSchema.safeParse(values).data?.permissions[kind], folder) ?? []);
	const denials = pickFlags(setup.args, ['--disallowedTools', '--disallowed-tools']).join(' ');
	const absolute = denials.match(/\b(?:Read|Edit|Write)\(\/\/(?:\\.|[^\\)])*\)/g) ?? [];
	return {deny: [...read('deny'), ...absolute], ask: read('ask')};
}

/** The rules of all of a session's settings. One with a path in the project or the home folder comes with a twin. */
export function readPortableRules(setup: Setup): Rules {
	const folders = [...listFolders(setup.cwd), ['~', homedir()] as const];
	function addTwins(rule: string): string[] {
		const [, tool, path = ''] = /^(Read|Edit|Write)\(\/(\/.*)\)$/s.exec(rule) ?? [];
		const twins = folders.flatMap(([mark, folder]) => {
			const start = [toPattern(folder), folder].find(each => `${path}/`.startsWith(`${each}/`));
			return start ? `${tool}(${mark}${path.slice(start.length)})` : [];
		});
		return [rule, ...twins];
	}
	const {deny, ask} = readRulesInForce(setup);
	return {deny: [...new Set(deny.flatMap(addTwins))], ask: [...new Set(ask.flatMap(addTwins))]};
}

/** The rules for a session that runs in `cwd`. */
export function placeRules(rules: readonly string[], cwd: string): string[] {
	const folders = new Map(listFolders(cwd));
	const place = (mark: string) => `/${toPattern(folders.get(mark) ?? cwd)}`;
	return rules.map(rule => rule.replace(/(?<=^\w+\()\{(?:checkout|project)\}/, place));
}
