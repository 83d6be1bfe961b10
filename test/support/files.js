import {lstatSync, readdirSync, readFileSync} from 'node:fs';
import {join} from 'node:path';

export function filesUnder(folder) {
	return readdirSync(folder).flatMap(name => {
		const path = join(folder, name);
		const stat = lstatSync(path, {throwIfNoEntry: false});
		return stat?.isDirectory() ? filesUnder(path) : stat?.isFile() ? [path] : [];
	});
}

/** A live session's hooks may remove a file before it is read. */
function readIfThere(path) {
	try {
		return readFileSync(path, 'utf8');
	} catch (error) {
		if (error.code === 'ENOENT') return '';
		throw error;
	}
}

export const filesHolding = (folder, text) => filesUnder(folder).filter(path => readIfThere(path).includes(text));

/** The folder of a world's one project in the state folder. */
export const storeOf = app => join(app.state, 'projects', readdirSync(join(app.state, 'projects'))[0]);
