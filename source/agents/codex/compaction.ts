import {join} from 'node:path';
import {findCheckout} from '../../git/checkout.js';
import {readText} from '../../system/files.js';
import type {Measured} from '../agent.js';
import {findHome} from './transcript/paths.js';

/** Codex takes 2,500 tokens of four bytes from a hook. It keeps the user's latest prompts by itself. */
export const partSize = 9500;

/** A key before the first table. */
const ownLimit = /^\s*model_auto_compact_token_limit\s*=\s*([\d_]+)/m;

/** Codex compacts at 90% of the model's window, and reports 95% of that window. A setting can only lower the point. */
export function findPoint({session: {cwd, account}, window}: Measured): number | undefined {
	const folders = [join(cwd, '.codex'), join(findCheckout(cwd)?.top ?? cwd, '.codex'), findHome(account)];
	const texts = folders.map(folder => readText(join(folder, 'config.toml'))?.split(/^\s*\[/m, 1)[0] ?? '');
	const [own] = texts.flatMap(text => Number(ownLimit.exec(text)?.[1]?.replaceAll('_', '')) || []);
	return window ? Math.min(Math.floor((window * 90) / 95), own ?? window) : own;
}
