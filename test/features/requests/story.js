import {existsSync, readdirSync} from 'node:fs';
import {join} from 'node:path';
import {eventually} from '../../support/eventually.js';

export const bash = command => ({tool: 'Bash', input: {command, description: 'A step'}});

export const manual = ['--permission-mode', 'manual'];

/** The session's request, once it has one other than `earlier`. */
export const requestOf = (app, name, earlier) =>
	eventually(
		async () => {
			const {request} = await app.session(name);
			return request?.id !== earlier?.id && request;
		},
		async () => `a request in ${JSON.stringify(await app.sessions())}`,
	);

export function storeOf(app) {
	const projects = join(app.state, 'projects');
	return join(projects, readdirSync(projects)[0]);
}

/** Waits until no request has a file left, and no hook waits. */
export const allWithdrawn = app =>
	eventually(async () => {
		const folder = join(storeOf(app), 'live/requests');
		const {stdout} = await app.run('ps', ['-A', '-ww', '-o', 'args=']);
		const hooks = stdout.split('\n').filter(row => row.includes(app.root) && row.includes('hook.cjs request'));
		return hooks.length === 0 && (!existsSync(folder) || readdirSync(folder).length === 0);
	});

export const toldOf = (app, text) => app.model.received(({result}) => result?.includes(text));

export const question = (text, labels, multiSelect = false) => ({
	question: text,
	header: 'Money',
	multiSelect,
	options: labels.map(label => ({label, description: `About ${label}`})),
});
