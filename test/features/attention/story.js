import {join} from 'node:path';
import {eventually} from '../../support/eventually.js';

/** Waits until a session's view has these values, and returns it. A RegExp is matched. */
export function becomes(app, name, wanted, options = {}) {
	const read = async () => (await app.json('list', '--all', options)).sessions.find(each => each.name === name);
	const fits = (value, expected) => (expected instanceof RegExp ? expected.test(value) : value === expected);
	return eventually(
		async () => {
			const session = await read();
			return Object.entries(wanted).every(([field, expected]) => fits(session?.[field], expected)) && session;
		},
		async () => `${name} having ${JSON.stringify(wanted)} in ${JSON.stringify(await read())}`,
	);
}

export const statusLine = async terminal => (await terminal.text()).split('\n').at(-1);

/** Counts the bells that the world's one terminal gets from now on. */
export async function countBells(app) {
	const log = app.write(join(app.root, 'output'), '');
	await app.run('tmux', ['-S', join(app.root, 'terminal'), 'pipe-pane', `cat >> ${log}`]);
	// The same character ends a command to the terminal, such as one that sets its title.
	const dropCommands = text => text.replace(/\u001b\][^\u0007\u001b]*(\u0007|\u001b\\)/g, '');
	return () => dropCommands(app.read(log)).split('\u0007').length - 1;
}
