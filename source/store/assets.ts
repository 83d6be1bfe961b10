import {readFileSync} from 'node:fs';
import {join} from 'node:path';
import {fileURLToPath} from 'node:url';

/** Every bundled module lies directly in this folder. */
export const installFolder = () => fileURLToPath(new URL('.', import.meta.url));

export const readAsset = (name: string) => readFileSync(join(installFolder(), 'assets', name), 'utf8');
