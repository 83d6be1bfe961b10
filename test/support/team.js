// People with a home and a clone each, and one git remote between them.
import {rmSync} from 'node:fs';
import {join} from 'node:path';
import {onTestFinished} from 'vitest';
import {startApp} from './app.js';
import {connect} from './far.js';
import {signIn, startHttpBackend} from './git-server.js';

/** A bare repository behind a real sshd. */
export async function startSshRemote(world) {
	const host = await startApp({git: false});
	const bare = join(host.root, 'shop.git');
	await host.git('init', '--bare', bare);
	async function admit(member) {
		await connect(member, host, 'forge');
		// The server's shell must print nothing of its own.
		rmSync(join(host.env.HOME, '.profile'));
	}
	await admit(world);
	return {url: `forge:${bare}`, bare, admit};
}

export async function startTeam(startServer = startHttpBackend) {
	const ada = await startApp({host: 'tmux'});
	const server = await startServer(ada, onTestFinished);
	await signIn(ada, 'Ada', server);
	await ada.git('remote', 'add', 'origin', server.url);
	await ada.git('push', '--set-upstream', 'origin', 'main');
	async function join(name) {
		const member = await startApp({host: 'tmux', git: false});
		await server.admit?.(member);
		await signIn(member, name, server);
		await member.git('clone', server.url, '.');
		return member;
	}
	const listRefs = async () =>
		(await ada.git('--git-dir', server.bare, 'for-each-ref', '--format=%(refname)', 'refs/forkline'))
			.split('\n')
			.filter(Boolean);
	return {ada, server, join, listRefs};
}

/** All of a repository that sharing must leave alone. */
export const describeRepository = world =>
	Promise.all(
		[['for-each-ref'], ['status', '--porcelain'], ['count-objects'], ['config', '--local', '--list']].map(args =>
			world.git(...args),
		),
	);
