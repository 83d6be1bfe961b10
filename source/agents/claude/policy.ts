// Which of Claude Code's settings take something away from Forkline.
import {join} from 'node:path';
import * as z from 'zod/mini';
import {tryStat} from '../../system/files.js';
import type {Ability, Restriction, Setup} from '../diagnostics.js';
import {type Layer, managedFolder, readLayers} from './settings.js';

type Effect = {does: string; takes: Ability[]; otherwise?: string};

const pluginId = 'forkline@forkline';

const noHooks: Effect = {
	does: "turns Forkline's hooks off, so a session gives no receipts and takes no messages",
	takes: ['hooks'],
};
const noPlugins: Effect = {
	does: "keeps Forkline's plugin out, so a session gives no receipts and takes no messages",
	takes: ['hooks', 'tools'],
};
const noSideloading: Effect = {...noPlugins, otherwise: 'run `forkline setup` to install the plugin'};
const noAgentView: Effect = {
	does: 'turns off `claude agents` and background mode, so sessions need tmux, and only hooks give their status',
	takes: ['listing', 'background'],
};
const noServers: Effect = {does: "keeps Forkline's MCP tools out of sessions", takes: ['tools']};
const noAllowRules: Effect = {does: 'can make a receiver ask before it reads its handoff', takes: ['reading']};

const variableEffects = {
	CLAUDE_CODE_SAFE_MODE: noPlugins,
	CLAUDE_CODE_SIMPLE: noHooks,
	CLAUDE_CODE_DISABLE_AGENT_VIEW: noAgentView,
};

function restrict(setting: string, {place, managed}: Omit<Layer, 'values'>, effect: Effect): Restriction {
	const change = managed ? `ask your administrator about ${setting}` : `take ${setting} out of ${place}`;
	const hint = effect.otherwise ? `${effect.otherwise}, or ${change}` : change;
	return {setting, cause: `${setting} in ${place} ${effect.does}`, hint, takes: effect.takes};
}

/** The strongest layer that has the setting decides. */
function checkSetting(layers: Layer[], setting: string, effect: Effect): Restriction[] {
	const layer = layers.find(({values}) => setting in values);
	return layer?.values[setting] === true ? [restrict(setting, layer, effect)] : [];
}

/** The layers of a setting that is itself a table, such as `env`. */
const narrowTo = (layers: Layer[], setting: string): Layer[] =>
	layers.map(layer => ({
		...layer,
		values: z.record(z.string(), z.unknown()).safeParse(layer.values[setting]).data ?? {},
	}));

function checkVariables(layers: Layer[]): Restriction[] {
	const environments = [...narrowTo(layers, 'env'), {place: 'the environment', managed: false, values: process.env}];
	return Object.entries(variableEffects).flatMap(([name, effect]) => {
		const layer = environments.find(({values}) => values[name] !== undefined);
		const isOn = layer && /^(1|true|yes|on)$/i.test(String(layer.values[name]).trim());
		return isOn ? [restrict(name, layer, effect)] : [];
	});
}

const enablesPlugin = (layers: Layer[]) =>
	narrowTo(layers, 'enabledPlugins').find(({values}) => pluginId in values)?.values[pluginId] === true;

const onlyManaged = (layers: Layer[]) => layers.filter(layer => layer.managed);

/** Claude Code then refuses to start with `--plugin-dir`. */
export const forbidsSideloading = (setup: Setup) =>
	checkSetting(onlyManaged(readLayers(setup)), 'disableSideloadFlags', noSideloading).length > 0;

export function listRestrictions(setup: Setup, folder = managedFolder): Restriction[] {
	const layers = readLayers(setup, folder);
	const managed = onlyManaged(layers);
	const hasManagedServers = tryStat(join(folder, 'managed-mcp.json')) !== undefined;
	// The hooks of a plugin that the company has enabled count as managed.
	const isVetted = enablesPlugin(managed);
	return [
		...checkSetting(isVetted ? managed : layers, 'disableAllHooks', noHooks),
		...(isVetted ? [] : checkSetting(managed, 'allowManagedHooksOnly', noHooks)),
		...(enablesPlugin(layers) ? [] : checkSetting(managed, 'disableSideloadFlags', noSideloading)),
		...checkSetting(layers, 'disableAgentView', noAgentView),
		...checkVariables(layers),
		...(hasManagedServers ? [restrict('managed-mcp.json', {place: folder, managed: true}, noServers)] : []),
		...checkSetting(managed, 'allowManagedPermissionRulesOnly', noAllowRules),
	];
}
