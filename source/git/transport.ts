// Lists, fetches and pushes refs outside branches and tags, with the user's own remotes and credentials. No ref of the repository changes.
import {ForklineError} from '../errors.js';
import {type RunFailure, run} from '../system/run.js';
import {printable} from '../text/printable.js';
import {
	askGit,
	type GitArguments,
	type GitOverrides,
	gitFailed,
	gitLines,
	gitOutput,
	longTimeout,
	runGit,
	splitLines,
} from './git.js';
import {withoutCredentials} from './long-commands.js';
import type {Scratch} from './pack.js';

/** Git may ask for a password in the `terminal`, only in a `window` of its own, or `never`. */
export type Remote = {top: string; name: string; asks: 'terminal' | 'window' | 'never'};

export const listRemotes = (top: string) => gitLines(top, ['remote']);

export async function listPushAddresses({top, name}: Pick<Remote, 'top' | 'name'>): Promise<string[]> {
	return (await gitLines(top, ['remote', 'get-url', '--push', '--all', '--', name])).map(withoutCredentials);
}

const neverAsk = {GIT_ASKPASS: '', SSH_ASKPASS_REQUIRE: 'never', GCM_INTERACTIVE: 'never'};

const refusal =
	/rejected|denied|declined|not authorized|authentication failed|could not read (username|password)|error: 40[13]|atomic|hook/i;

/** What git and the remote have said, without the advice that git adds to any failure. */
function quoteGit({reason, stdout}: RunFailure): string {
	const lines = [...splitLines(stdout).filter(line => line.startsWith('!')), ...splitLines(reason)];
	const telling = lines.filter(line => !/^(hint:|Please make sure|and the repository exists|remote: *$)/.test(line));
	return printable(withoutCredentials(telling.slice(0, 6).join('; ').replace(/\s+/g, ' ')).slice(0, 700));
}

async function reach({top, name, asks}: Remote, args: GitArguments, more: GitOverrides): Promise<string> {
	const result = await runGit(top, args, {
		timeout: longTimeout,
		...more,
		detached: asks !== 'terminal',
		env: {...more.env, ...(asks !== 'terminal' && {GIT_TERMINAL_PROMPT: '0'}), ...(asks === 'never' && neverAsk)},
		settings: ['http.lowSpeedLimit=1', 'http.lowSpeedTime=120', ...(more.settings ?? [])],
	});
	if (result.ok) return result.value;
	if (result.kind === 'not-started') throw gitFailed(args[0], top, result);
	const said = quoteGit(result);
	// A push that only the user's own hook has stopped says no more than that it failed.
	if (!refusal.test(said) && !(args[0] === 'push' && result.exitCode === 1 && !/fatal:|unpack/.test(said)))
		throw new ForklineError(
			'unreachable',
			`git ${args[0]} got no whole answer from ${name}: ${said}`,
			'check the connection, then run it again',
		);
	const next =
		args[0] === 'push'
			? 'get the right to push such refs, or use `share --file`'
			: `see that \`git ls-remote\` can read ${name} in a shell`;
	throw new ForklineError('remote-refused', `git ${args[0]} was refused for ${name}: ${said}`, next);
}

/** Git's own lines, each an object and a ref, for the refs under these prefixes. */
export const listRemoteRefs = (remote: Remote, ...prefixes: string[]) =>
	reach(remote, ['ls-remote', '--refs', '--', remote.name, ...prefixes.map(prefix => `${prefix}*`)], {
		timeout: remote.asks === 'terminal' ? 120_000 : 20_000,
	});

export const parseRefs = (listing: string) =>
	new Map(splitLines(listing).map(line => [line.slice(line.indexOf('\t') + 1), line.slice(0, line.indexOf('\t'))]));

const onlyObjects = ['--no-write-fetch-head', '--refmap=', '--no-tags', '--no-prune', '--no-filter', '--no-auto-gc'];

/** With a `scratch`, the objects go there. They then share no history with the repository, so there is nothing to negotiate. */
export async function fetchRefs(remote: Remote, refs: readonly string[], scratch?: Scratch): Promise<void> {
	if (refs.length === 0) return;
	await reach(remote, ['fetch', '--quiet', ...onlyObjects, '--no-recurse-submodules', '--stdin', '--', remote.name], {
		...scratch,
		input: `${refs.join('\n')}\n`,
		settings: ['fetch.writeCommitGraph=false', ...(scratch ? ['fetch.negotiationAlgorithm=noop'] : [])],
	});
}

/** A wide refspec, such as a mirror's, has git keep a ref to what it pushes, whose objects the repository lacks. An address has no refspec. */
async function findPushTarget({top, name}: Remote, refs: readonly {ref: string}[]): Promise<string> {
	const refspecs = splitLines((await askGit(top, ['config', '--get-all', `remote.${name}.fetch`])) ?? '');
	const isWide = refspecs.some(refspec => refs.some(({ref}) => ref.startsWith(refspec.replace(/^\+|[*:].*/g, ''))));
	return isWide ? gitOutput(top, ['remote', 'get-url', '--push', '--', name]) : name;
}

/** All change, or none. A ref with no commit is deleted. The user's hooks run, so the scratch is only lent to them. */
export async function pushRefs(remote: Remote, refs: readonly {ref: string; commit?: string}[], scratch?: Scratch) {
	const flags = [
		'--porcelain',
		'--no-follow-tags',
		'--recurse-submodules=no',
		...(refs.length > 1 ? ['--atomic'] : []),
	];
	await reach(
		remote,
		[
			'push',
			...flags,
			'--',
			await findPushTarget(remote, refs),
			...refs.map(({ref, commit = ''}) => `${commit}:${ref}`),
		],
		{
			env: {GIT_ALTERNATE_OBJECT_DIRECTORIES: scratch && JSON.stringify(scratch.env.GIT_OBJECT_DIRECTORY)},
		},
	);
}

const forgeOverSsh = /^(?:ssh:\/\/)?git@(github\.com|gitlab\.com|codeberg\.org|bitbucket\.org)[:/]/;

/** Whether git can read an address with no credentials at all. False means only that this was not seen. */
export async function isKnownPublic(address: string): Promise<boolean> {
	const url = address.replace(forgeOverSsh, 'https://$1/');
	if (!/^(https?|git):\/\//.test(url)) return false;
	const proxies = Object.entries(process.env).filter(([name]) => /^(PATH|(https?|all|no)_proxy)$/i.test(name));
	const env = {...Object.fromEntries(proxies), HOME: '/dev/null', GIT_CONFIG_NOSYSTEM: '1', GIT_TERMINAL_PROMPT: '0'};
	const options = {action: 'ls-remote', cwd: '/', env, timeout: 4000, detached: true};
	return (await run('git', ['ls-remote', '--', url, 'HEAD'], options)).ok;
}
