import {appendFileSync, readdirSync} from 'node:fs';
import {basename, join} from 'node:path';

export const makeId = (letter, index) => letter + String(index).padStart(7, '0');

/** A project of its own with ended sessions. */
export async function projectWith(app, count) {
	const cwd = join(app.env.HOME, `with${count}`);
	await app.git('init', cwd);
	await addSessions(app, cwd, count);
	return cwd;
}

/** They have ended, with ten records each, in trees of five, in which no line folds. */
export async function addSessions(app, cwd, count) {
	await app.json('work', 'start', 'Make the store', {cwd});
	const store = join(
		app.state,
		'projects',
		readdirSync(join(app.state, 'projects')).find(name => name.startsWith(`${basename(cwd)}-`)),
	);
	const records = Array.from({length: count}, (_, index) => {
		const [session, run, process] = [makeId('s', index), makeId('r', index), {pid: 1, started: 'gone'}];
		const conversation = {
			id: crypto.randomUUID(),
			transcript: join(app.env.HOME, '.claude/projects/with', `${crypto.randomUUID()}.jsonl`),
		};
		return [
			{
				type: 'session.created',
				name: `session-${index}`,
				cwd,
				args: [],
				source: index % 5 > 0 ? {session: makeId('s', index - (index % 5)), via: 'clear'} : undefined,
			},
			{type: 'run.started', run, launcher: process},
			{type: 'run.placed', run, address: {host: 'tmux', socket: '/gone', pane: '%1'}},
			{type: 'run.bound', run, process, conversation, hooked: true},
			{type: 'session.prompted'},
			...[1, 2, 3, 4].map(turn => ({type: 'session.measured', tokens: turn * 20_000, window: 1_000_000})),
			{type: 'run.ended', run, by: 'user'},
		].map(fact => `${JSON.stringify({v: 1, at: Date.now() - (count - index) * 60_000, session, ...fact})}\n`);
	});
	appendFileSync(join(store, 'journal.jsonl'), records.flat().join(''));
}
