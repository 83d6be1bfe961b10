import * as z from 'zod/mini';
import {isInRepository} from '../../git/checkout.js';
import {listProjectFiles} from '../../git/history.js';
import {readSessionQuickly} from '../../model/find.js';
import {operation, option} from '../../operation.js';
import * as safe from '../../remote/schemas.js';
import {listFolder} from '../../system/files.js';

const mostFiles = 100_000;

export const listFiles = operation({
	name: 'listFiles',
	summary: "list the files that git does not ignore in a session's folder, or where sessions start",
	input: z.object({session: option('[session]', undefined, {names: 'session'})}),
	output: () => safe.list(safe.line, mostFiles),
	effect: 'reads',
	offeredTo: ['screen', 'remote'],
	async run({project, folder}, {session}) {
		const cwd = session === undefined ? folder : readSessionQuickly(project, session).cwd;
		if (!isInRepository(cwd)) return listFolder(cwd).slice(0, mostFiles);
		// A file in conflict is listed once for each side.
		return [...new Set(await listProjectFiles(cwd))].slice(0, mostFiles);
	},
});
