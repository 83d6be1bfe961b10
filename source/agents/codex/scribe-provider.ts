// The settings by which a scribe reaches the same model as its source. An app server takes no `--profile`.
import {mkdtempSync, symlinkSync} from 'node:fs';
import {tmpdir} from 'node:os';
import {join} from 'node:path';
import * as z from 'zod/mini';
import {listFolder, readText, remove} from '../../system/files.js';
import type {ScribeLaunch} from '../scribe-process.js';
import {startServer} from './scribe-process.js';

const providerKeys = ['model_providers', 'openai_base_url', 'chatgpt_base_url', 'model_catalog_json'];

const profileEnding = '.config.toml';

/** A rollout names its provider and not its profile. If several profiles have that provider, none is guessed at. */
export function findProfileOfProvider(home: string, provider: string): string | undefined {
	const tables = [`model_providers.${provider}]`, `model_providers."${provider}"]`];
	const files = listFolder(home).filter(name => name.endsWith(profileEnding));
	const [only, ...others] = files.filter(name => tables.some(table => readText(join(home, name))?.includes(table)));
	return others.length === 0 ? only?.slice(0, -profileEnding.length) : undefined;
}

const layersSchema = z.object({
	layers: z.array(z.object({name: z.object({type: z.string()}), config: z.record(z.string(), z.unknown())})),
});

/** Codex itself parses the profile, as the only settings of a scratch home. Nothing else is taken from it. */
export async function readProfileProvider(launch: ScribeLaunch, home: string, profile: string): Promise<object> {
	const scratch = mkdtempSync(join(tmpdir(), 'forkline-profile-'));
	try {
		symlinkSync(join(home, `${profile}${profileEnding}`), join(scratch, 'config.toml'));
		const environment = {...launch.environment, CODEX_HOME: scratch};
		const server = await startServer({...launch, environment});
		const {layers} = await server.call('config/read', {includeLayers: true}, layersSchema).finally(server.end);
		const settings = Object.entries(layers.find(({name}) => name.type === 'user')?.config ?? {});
		return Object.fromEntries(settings.filter(([key]) => providerKeys.includes(key)));
	} finally {
		remove(scratch);
	}
}
