// Every ssh that Forkline runs. An option on the command line wins over the user's config, which says all the rest.
import {usageError} from '../../errors.js';
import {run} from '../../system/run.js';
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

const always = [
	'ControlMaster=auto',
	'NoHostAuthenticationForLocalhost=no',
	'ConnectTimeout=10',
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

/** An ssh before 8.7 refuses these, so each is given only to one that lists it. */
const whereKnown = ['SessionType=default', 'StdinNull=no', 'ForkAfterAuthentication=no'];

/** What ssh itself needs, and the language, which a far shell is the better for. */
const keptNames = /^(PATH|HOME|USER|LOGNAME|SHELL|TERM|TMPDIR|SSH_AUTH_SOCK|LANG|LC_\w+)$/;

const configs = new Map<string, Promise<string[][]>>();

/** The user's config for a destination, as rows of words. If it cannot be read, the ssh that follows says why. */
function readConfig(destination: string): Promise<string[][]> {
	async function read(): Promise<string[][]> {
		const printed = await run('ssh', ['-G', '--', destination], {action: 'read its config', timeout: 10_000});
		if (!printed.ok) configs.delete(destination);
		return printed.ok ? printed.value.split('\n').map(row => row.split(' ')) : [];
	}
	const config = configs.get(destination) ?? read();
	configs.set(destination, config);
	return config;
}

function matches(pattern: string, name: string): boolean {
	const expression = pattern.replace(/[^\w*?]/g, '\\$&').replace(/[*?]/g, sign => (sign === '*' ? '.*' : '.'));
	return new RegExp(`^${expression}$`).test(name);
}

/** No option turns SendEnv off, so ssh is not given the variables that it would send. */
function withoutSentVariables(config: string[][]): NodeJS.ProcessEnv {
	const patterns = config.flatMap(([key, ...values]) => (key === 'sendenv' ? values : []));
	const isSent = (name: string) => !keptNames.test(name) && patterns.some(pattern => matches(pattern, name));
	return Object.fromEntries(Object.entries(process.env).filter(([name]) => !isSent(name)));
}

async function makeCommand(destination: string, own: string[], flags: string[], ...farCommand: string[]) {
	checkDestination(destination);
	const config = await readConfig(destination);
	const known = whereKnown.filter(option => config.some(([key]) => option.toLowerCase().startsWith(`${key}=`)));
	const options = [...own, ...always, ...known, `ControlPath=${socketPath(destination)}`];
	const args = [...flags, ...options.flatMap(option => ['-o', option]), '--', destination, ...farCommand];
	return {program: 'ssh', args, env: withoutSentVariables(config)};
}

/** The ssh of a jump host gets none of the options. With these, each question of its own is answered with a no. */
const noQuestions = {SSH_ASKPASS: 'false', SSH_ASKPASS_REQUIRE: 'force'};

/** Runs a line in the far account's shell. It never asks the user anything. */
export async function sshCommand(destination: string, farCommand: string, {tty = false} = {}): Promise<SshCommand> {
	const options = ['BatchMode=yes', 'StrictHostKeyChecking=yes', 'ControlPersist=10m'];
	const command = await makeCommand(destination, options, [tty ? '-tt' : '-T'], farCommand);
	return {...command, env: {...command.env, ...noQuestions}};
}

/** Lets ssh ask for a password, or about a new host key. The connection then stays up for a working day without use. */
export const signInCommand = (destination: string): Promise<SshCommand> =>
	makeCommand(destination, ['BatchMode=no', 'StrictHostKeyChecking=ask', 'ControlPersist=8h'], ['-f', '-N']);
