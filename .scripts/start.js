import {spawnSync} from 'node:child_process';
import {developmentClaude} from './development-claude.js';

if (!process.env.FORKLINE_CLAUDE) {
	// npm puts node_modules/.bin first, where the development copy would hide the user's own.
	process.env.PATH = process.env.PATH.split(':')
		.filter(folder => !folder.endsWith('/node_modules/.bin'))
		.join(':');
	if (spawnSync('claude', ['--version']).error) process.env.FORKLINE_CLAUDE = developmentClaude();
}
process.chdir(process.env.INIT_CWD ?? '.');
await import('../dist/cli.js');
