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
