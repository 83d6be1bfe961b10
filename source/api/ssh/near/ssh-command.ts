// Every ssh that Forkline runs. An option on the command line wins over the user's config, which says all the rest.
import {usageError} from '../../../errors.js';
import {socketPath} from './shared-connection.js';
import {
	acceptsNewKeys,
	listNewerOptions,
	readConfig,
	routeThroughJumps,
	toArguments,
	withoutSentVariables,
} from './ssh-config.js';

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

async function makeCommand(destination: string, {flags, asking, keptFor}: Way, ...farCommand: string[]) {
	checkDestination(destination);
	const config = await readConfig(destination);
	const common = [...asking, ...forEveryHost];
	const sharing = ['ControlMaster=auto', `ControlPath=${socketPath(destination)}`, `ControlPersist=${keptFor}`];
	const options = [...common, ...sharing, ...listNewerOptions(config), ...(await routeThroughJumps(config, common))];
	// The first value of an option counts.
	if (acceptsNewKeys(config)) options.unshift('StrictHostKeyChecking=accept-new');
	const args = [...flags, ...toArguments(options), '--', destination, ...farCommand];
	return {program: 'ssh', args, env: withoutSentVariables(config)};
}

/** An ssh in the user's own ProxyCommand gets none of the options. With these, it cannot ask anything either. */
const noQuestions = {SSH_ASKPASS: 'false', SSH_ASKPASS_REQUIRE: 'force'};

/** Runs a line in the far account's shell. It never asks the user anything. */
export async function sshCommand(destination: string, farCommand: string, {tty = false} = {}): Promise<SshCommand> {
	const asking = ['BatchMode=yes', 'StrictHostKeyChecking=yes', 'ConnectTimeout=10'];
	const command = await makeCommand(destination, {flags: [tty ? '-tt' : '-T'], asking, keptFor: '10m'}, farCommand);
	return {...command, env: {...command.env, ...noQuestions}};
}

/** Lets ssh ask for a password, or about a new host key. The connection then stays up for a working day without use. */
export function signInCommand(destination: string): Promise<SshCommand> {
	// The time that the user takes to answer a jump host counts too.
	const asking = ['BatchMode=no', 'StrictHostKeyChecking=ask', 'ConnectTimeout=120'];
	return makeCommand(destination, {flags: ['-f', '-N'], asking, keptFor: '8h'});
}
