// What the tests of carrying share.
import {dirname, join} from 'node:path';
import {quote} from 'shell-quote';
import {firstLineMark} from './script.js';

/** Everything of a repository that a fork must leave alone: its references, its index and the state of its files. */
export async function describeCheckout(world, folder = world.project) {
	const git = (...args) => world.git('-C', folder, '--no-optional-locks', ...args);
	return {
		references: (await git('for-each-ref', '--format=%(refname) %(objectname)')).split('\n'),
		head: await git('rev-parse', '--symbolic-full-name', 'HEAD'),
		...(await describeChanges(world, folder)),
	};
}

/** The commit, and the uncommitted work on top of it. */
export async function describeChanges(world, folder = world.project) {
	const git = (...args) => world.git('-C', folder, '--no-optional-locks', ...args);
	return {
		commit: await git('rev-parse', 'HEAD'),
		status: await git('status', '--porcelain', '--untracked-files=all'),
		staged: await git('diff', '--cached', '--binary'),
		unstaged: await git('diff', '--binary'),
	};
}

/** The first lines that a world's model has been sent, one for each time that a receiver began with one. */
export const listFirstLines = world => world.model.requests.filter(request => request.last.includes(firstLineMark));

/** What the receiver of a document was first sent. */
export const firstRequestOn = (world, path) =>
	world.model.received(request => request.last.includes(`${firstLineMark} ${path}`));

/**
 * Gives a world the configured agent `quick`, which costs no model and no time. It reports its first line through
 * Forkline's receipt hook. Returns a function that lists the first lines which it has been started with.
 */
export function addQuickAgent(world) {
	const log = world.write(join(world.root, 'quick.log'), '');
	const settings = join(world.env.HOME, '.config/forkline');
	const hook = quote([process.execPath, join(dirname(world.cli), 'hook.cjs'), 'receipt', world.state, settings]);
	const event = '{"hook_event_name":"UserPromptSubmit","session_id":"quick","cwd":"%s","prompt":"%s"}';
	const script = `#!/bin/sh\necho "$1" >> ${log}\nprintf '${event}' "$PWD" "$1" | ${hook}\nexec sleep 60\n`;
	const program = world.write(join(world.root, 'bin/quick'), script, {mode: 0o755});
	world.write(join(settings, 'config.json'), JSON.stringify({agents: {quick: [program]}}));
	return () => world.read(log).split('\n').filter(Boolean);
}

/** A session that has had one turn and has ended, which is the cheapest source of a fork. */
export async function addEndedSession(world, name, ...more) {
	const session = await world.start(name, ...more);
	await world.json('stop', name);
	return session;
}
