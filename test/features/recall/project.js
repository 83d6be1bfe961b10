import {mkdirSync, writeFileSync} from 'node:fs';
import {join} from 'node:path';
import {onTestFinished, vi} from 'vitest';
import {openConversation, readConversation} from '../../../source/features/recall/read.js';
import {search} from '../../../source/features/recall/search.js';
import {readJournal, record} from '../../../source/model/journal.js';
import {listLineStops} from '../../../source/model/line-of-work.js';
import {openProject} from '../../../source/store/project.js';
import {newId} from '../../../source/system/ids.js';
import {scratchFolder} from '../../support/scratch.js';

/** Long enough ago for a made-up transcript of any length to end in the past. */
export const lastWeek = Date.now() - 7 * 24 * 60 * 60 * 1000;

/** A project in a scratch home, whose sessions have made-up transcripts. */
export function makeProject() {
	const home = scratchFolder();
	for (const name of ['HOME', 'FORKLINE_HOME', 'CLAUDE_CONFIG_DIR']) vi.stubEnv(name, home);
	onTestFinished(() => vi.unstubAllEnvs());
	mkdirSync(join(home, 'shop'));
	const project = openProject(join(home, 'shop'));
	const session = id => readJournal(project).sessions[id];
	const run = (query, {line, ...more} = {}) =>
		search({
			query,
			limit: 100,
			scopes: [{project, line: line && listLineStops(readJournal(project), session(line))}],
			...more,
		});

	return {
		home,
		project,
		session,
		search: run,
		find: async (query, options) => (await run(query, options)).matches.map(({text}) => text),
		add(name, lines, facts) {
			const id = newId();
			const path = join(home, `${name}.jsonl`);
			writeFileSync(path, lines.text());
			const conversation = {id: crypto.randomUUID(), transcript: path};
			record(
				project,
				{type: 'session.created', session: id, name, cwd: project.root, args: [], conversation, ...facts},
				{type: 'session.prompted', session: id},
			);
			return {id, path};
		},
		async read(id, turn) {
			const conversation = await openConversation(project, {session: session(id)});
			const passages = [];
			for await (const batch of readConversation(conversation, {turn})) passages.push(...batch);
			return passages;
		},
	};
}
