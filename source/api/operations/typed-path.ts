import {homedir} from 'node:os';
import {resolve} from 'node:path';

/** No shell has seen a path that was typed into a form, so `~` is expanded here. */
export const resolveTypedPath = (folder: string, path: string) =>
	/^~(\/|$)/.test(path) ? resolve(homedir(), `.${path.slice(1)}`) : resolve(folder, path);
