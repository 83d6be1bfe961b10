import {existsSync} from 'node:fs';
import {join, resolve} from 'node:path';

export function refuse(cause, hint) {
	console.error(`error: ${cause}\nhint: ${hint}`);
	process.exit(2);
}

export function findCli(folder) {
	// npm runs a script in the package's folder, and gives the user's own in INIT_CWD.
	const cli = join(resolve(process.env.INIT_CWD ?? '.', folder), 'dist/cli.js');
	if (!existsSync(cli)) refuse(`${cli} does not exist`, 'run `npm run build` in that checkout');
	return cli;
}
