import * as z from 'zod/mini';
import {parseBudget} from '../../store/settings.js';
import type {Measured} from '../agent.js';
import {takeFlags} from './flags.js';
import {readReport} from './mod-orders.js';
import {readLayers} from './settings.js';

/** A hook's text is cut past 10,000 characters. The plugin has this many hooks for it. */
export const partSize = 9500;
export const ownHooks = 3;

/** In tokens: what Claude Code keeps free for the summary, and on top of that; and the least window that it accepts. */
const kept = {output: 20_000, margin: 13_000};
const smallestWindow = 100_000;

const isOn = (value = '') => /^(1|true|yes|on)$/i.test(value);

/** From their fifth generation on, models have a window of a million tokens and compact in one of 400,000. */
const findUsualWindow = (window: number, model = '') =>
	/^claude-[a-z]+-[5-9]/.test(model) ? Math.min(window, 400_000) : window;

/** This runs in a hook, whose variables are the session's. */
function findBySettings({session, window, model}: Measured): number | undefined {
	const {env} = process;
	const layers = readLayers(session);
	const read = <T>(name: string, schema: z.ZodMiniType<T>) =>
		layers.map(({values}) => schema.safeParse(values[name]).data).find(value => value !== undefined);
	const isOff = isOn(env.DISABLE_AUTO_COMPACT) || isOn(env.DISABLE_COMPACT);
	if (!window || isOff || read('autoCompactEnabled', z.boolean()) === false) return undefined;
	const flag = takeFlags(session.args, ['--autocompact']).values.get('--autocompact');
	const chosen =
		Number(env.CLAUDE_CODE_AUTO_COMPACT_WINDOW) ||
		parseBudget(flag ?? '')?.tokens ||
		read('autoCompactWindow', z.number());
	const usual = env.CLAUDE_AUTOCOMPACT_PCT_OVERRIDE ? window : findUsualWindow(window, model);
	const limit = chosen ? Math.min(window, Math.max(smallestWindow, chosen)) : usual;
	return limit - Math.min(kept.output, Number(env.CLAUDE_CODE_MAX_OUTPUT_TOKENS) || kept.output) - kept.margin;
}

/** The mod has Claude Code's own figure, which also follows the account. That figure leaves the percentage out. */
export function findPoint(measured: Measured): number | undefined {
	const reported = readReport(measured.store, measured.status)?.compactsAt;
	const point = reported === undefined ? findBySettings(measured) : reported;
	if (!point) return undefined;
	const percent = Number(process.env.CLAUDE_AUTOCOMPACT_PCT_OVERRIDE);
	return percent > 0 ? Math.min(point, Math.floor(((point + kept.margin) * percent) / 100)) : point;
}
