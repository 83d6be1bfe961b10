import {readFileSync} from 'node:fs';
import {join} from 'node:path';

/** The folder of the bundle. */
export const installFolder = () => __dirname;

export const readAsset = (name: string) => readFileSync(join(installFolder(), 'assets', name), 'utf8');
