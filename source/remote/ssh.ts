// Every ssh that Forkline runs. An option on the command line wins over the user's config, which says all the rest.

import {quote} from 'shell-quote';
import {usageError} from '../errors.js';
import {run} from '../system/run.js';
import {socketPath} from './shared-connection.js';

export type SshCommand = {program: string; args: string[]; env: NodeJS.ProcessEnv};

/** ssh may put a destination's user and host into a ProxyCommand, which a shell reads. */
const destinationPattern = /^(ssh:\/\/)?(\w[\w.@+-]*@)?[\w[:][\w.:[\]+-]*$/;

export function checkDestination(destination: string): void {
	if (destination.length <= 255 && destinationPattern.test(destination)) return;
	throw usageError(
		`"${destination}" is not an ssh destination`,
		'give a host, user@host, or the name of a Host in ~/.ssh/config, where any other option can go',
	);
}

/** For the machine, and for each jump host. */
const forEveryHost = [
	'NoHostAuthenticationForLocalhost=no',
	'ConnectionAttempts=1',
	// These end a connection that has been silent for 15 to 20 seconds, such as one from before a sleep.
	'ServerAliveInterval=5',
	'ServerAliveCountMax=3',
	'RemoteCommand=none',
	'PermitLocalCommand=no',
	'ClearAllForwardings=yes',
	'ForwardAgent=no',
	'ForwardX11=no',
	'Tunnel=no',
	'EscapeChar=none',
	'LogLevel=ERROR',
];

type Way = {flags: string[]; asking: string[]; keptFor: string};

async function makeCommand(destination: string, {flags, asking, keptFor}: Way, ...remoteCommand: string[]) {
	checkDestination(destination);
	const config = await readConfig(destination);
	const common = [...asking, ...forEveryHost];
	const sharing = ['ControlMaster=auto', `ControlPath=${socketPath(destination)}`, `ControlPersist=${keptFor}`];
	const options = [...common, ...sharing, ...listNewerOptions(config), ...(await routeThroughJumps(config, common))];
	// The first value of an option counts.
	if (acceptsNewKeys(config)) options.unshift('StrictHostKeyChecking=accept-new');
	const args = [...flags, ...toArguments(options), '--', destination, ...remoteCommand];
	return {program: 'ssh', args, env: withoutSentVariables(config)};
}

/** An ssh in the user's own ProxyCommand gets none of the options. With these, it cannot ask anything either. */
const noQuestions = {SSH_ASKPASS: 'false', SSH_ASKPASS_REQUIRE: 'force'};

/** Runs a line in the remote account's shell. It never asks the user anything. */
export async function sshCommand(destination: string, remoteCommand: string, {tty = false} = {}): Promise<SshCommand> {
	const asking = ['BatchMode=yes', 'StrictHostKeyChecking=yes', 'ConnectTimeout=10'];
	const command = await makeCommand(destination, {flags: [tty ? '-tt' : '-T'], asking, keptFor: '10m'}, remoteCommand);
	return {...command, env: {...command.env, ...noQuestions}};
}

/** Lets ssh ask for a password, or about a new host key. The connection then stays up for a working day without use. */
export function signInCommand(destination: string): Promise<SshCommand> {
	// The time that the user takes to answer a jump host counts too.
	const asking = ['BatchMode=no', 'StrictHostKeyChecking=ask', 'ConnectTimeout=120'];
	return makeCommand(destination, {flags: ['-f', '-N'], asking, keptFor: '8h'});
}

// What the user's ssh config says of a destination, where no option alone can overrule it.

/** Each row is a keyword, in small letters, and its values. */
type Config = string[][];

/** If it cannot be read, the ssh that follows says why. */
async function readConfig(destination: string): Promise<Config> {
	const printed = await run('ssh', ['-G', '--', destination], {action: 'read its config', timeout: 10_000});
	return printed.ok ? printed.value.split('\n').map(row => row.split(' ')) : [];
}

const listValues = (config: Config, keyword: string) =>
	config.flatMap(([key, ...rest]) => (key === keyword ? rest : []));

/** Unlike `no`, this still refuses a key that has changed. */
const acceptsNewKeys = (config: Config) => listValues(config, 'stricthostkeychecking').includes('accept-new');

/** An ssh before 8.7 refuses these, so each is given only to one that lists it. */
const newerOptions = ['SessionType=default', 'StdinNull=no', 'ForkAfterAuthentication=no'];

const listNewerOptions = (config: Config) =>
	newerOptions.filter(option => config.some(([key]) => option.toLowerCase().startsWith(`${key}=`)));

/** What ssh itself needs, and the language, which a remote shell is the better for. */
const keptNames = /^(PATH|HOME|USER|LOGNAME|SHELL|TERM|TMPDIR|SSH_AUTH_SOCK|LANG|LC_\w+)$/;

function matches(pattern: string, name: string): boolean {
	const expression = pattern.replace(/[^\w*?]/g, '\\$&').replace(/[*?]/g, sign => (sign === '*' ? '.*' : '.'));
	return new RegExp(`^${expression}$`).test(name);
}

/** No option turns SendEnv off, so ssh is not given the variables that it would send. */
function withoutSentVariables(config: Config): NodeJS.ProcessEnv {
	const patterns = listValues(config, 'sendenv');
	const isSent = (name: string) => !keptNames.test(name) && patterns.some(pattern => matches(pattern, name));
	return Object.fromEntries(Object.entries(process.env).filter(([name]) => !isSent(name)));
}

const toArguments = (options: string[]) => options.flatMap(option => ['-o', option]);

const listJumps = (config: Config) => listValues(config, 'proxyjump').flatMap(value => value.split(','));

const mostJumps = 5;

/**
 * ssh hands none of its options on to the ssh of a jump host, which could then ask for a password or pass over a host
 * key. So the ProxyCommand that it would make is made here, with `options`.
 */
async function routeThroughJumps(config: Config, options: string[]): Promise<string[]> {
	async function route(jumps: string[], depth: number): Promise<string[]> {
		const last = jumps.at(-1);
		if (!last) return [];
		if (depth > mostJumps) throw usageError('the jump hosts in your ssh config form a circle', 'mend its ProxyJump');
		const host = last.includes(':') && !last.startsWith('ssh://') ? `ssh://${last}` : last;
		const before = await route(jumps.length > 1 ? jumps.slice(0, -1) : listJumps(await readConfig(host)), depth + 1);
		const start = quote(['ssh', ...toArguments([...before, ...options])]).replaceAll('%', '%%');
		return [`ProxyCommand=${start} -W '[%h]:%p' -- ${quote([host]).replaceAll('%', '%%')}`];
	}
	return route(listJumps(config), 1);
}
