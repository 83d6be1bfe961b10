// Why a link could not be opened, or has ended, in words that the user can act on.

import {basename, dirname, join} from 'node:path';
import {quote} from 'shell-quote';
import {version} from '../build.js';
import {explain, ForklineError, LinkLost} from '../errors.js';
import type {Machine} from '../store/machines.js';
import {installFolder} from '../system/assets.js';
import {printable} from '../text/printable.js';

export type Target = Omit<Machine, 'id'>;

/** How an ssh ended. `complaint` is the end of its standard error, which the remote shell also writes to. */
export type Ending = {exitCode: number | null; complaint: string};

/** shell-quote would put backslashes into `user@host`, which needs none. */
export const quoteWord = (word: string) => (/^[\w@:./+-]+$/.test(word) ? word : quote([word]));

/** Puts what a command prints into a file in the remote home folder. */
export const sendOutput = ({destination}: Target, command: string, file: string) =>
	`${command} | ssh ${quoteWord(destination)} 'cat > ~/${file}'`;

/** Forkline is in no registry, so this very build is packed and sent over. */
export function installAdvice(target: Target): string {
	const folder = dirname(installFolder());
	const parts = ['package.json', 'dist'].map(part => quoteWord(join(basename(folder), part)));
	const pack = `tar -czf - -C ${quoteWord(dirname(folder))} ${parts.join(' ')}`;
	const send = sendOutput(target, pack, 'forkline.tgz');
	return `run \`${send}\` here, then \`npm install --global ~/forkline.tgz\` on ${target.name}`;
}

export const addCommand = ({name, destination}: Target) => `forkline machine add ${name} ${quoteWord(destination)}`;

export const unreachable = ({name, destination}: Target, cause: string) =>
	new ForklineError(
		'unreachable',
		`${name} cannot be reached: ${cause}`,
		`try again; \`ssh ${destination}\` shows whether it can be reached at all`,
	);

export const linkLost = ({name}: Target, cause: string) =>
	new LinkLost(
		'unreachable',
		`the link to ${name} was lost: ${cause}`,
		`its sessions run on; see whether what you asked for was done before you ask again`,
	);

export const noSsh = () =>
	new ForklineError('ssh-missing', 'ssh could not be started', "install OpenSSH's client, then try again");

export function lastWords({complaint, exitCode}: Ending): string {
	const last = complaint.trim().split(/\r?\n/).at(-1)?.slice(0, 300);
	if (last) return printable(last);
	return exitCode === null || exitCode === 255 ? 'the connection was closed' : `it ended with code ${exitCode}`;
}

const closedEarly = 'the connection was closed before ssh could sign in';

/** Whether an ssh that may ask questions could get further. */
export function mayAskUser(error: unknown): boolean {
	const {code, message} = explain(error);
	return code === 'needs-sign-in' || code === 'host-key-unknown' || message.endsWith(closedEarly);
}

/** ssh itself has failed. */
function explainSshFailure(target: Target, ending: Ending): ForklineError {
	const {name, destination} = target;
	const signIn = `run \`${addCommand(target)}\` in a terminal`;
	if (/IDENTIFICATION HAS CHANGED|REVOKED HOST KEY|Host key for .* has changed/.test(ending.complaint)) {
		return new ForklineError(
			'host-key-changed',
			`the host key of ${name} is not the one that ssh knows, so it may be another machine`,
			`find out why it changed; \`ssh ${destination}\` names the old key, and how to remove it`,
		);
	}
	if (/Host key verification failed/.test(ending.complaint))
		return new ForklineError(
			'host-key-unknown',
			`ssh does not know the host key of ${name}`,
			`${signIn}, and check it`,
		);
	if (/Permission denied \(|Too many authentication failures/.test(ending.complaint)) {
		return new ForklineError(
			'needs-sign-in',
			`${name} wants a password, or a key that ssh does not have`,
			`${signIn} to sign in, or add your key with \`ssh-copy-id ${destination}\``,
		);
	}
	// ssh drops what a jump host or a ProxyCommand says, when the connection is to be shared.
	if (/UNKNOWN port 65535|kex_exchange_identification/.test(lastWords(ending))) {
		return new ForklineError(
			'unreachable',
			`${name} cannot be reached: ${/timed out/.test(ending.complaint) ? 'it gave no answer' : closedEarly}`,
			`\`ssh ${destination}\` shows why; if a jump host asks for something, ${signIn}`,
		);
	}
	return unreachable(target, lastWords(ending));
}

/** The ssh has ended, and no Forkline has greeted. */
export function explainNoGreeting(target: Target, ending: Ending): ForklineError {
	const {exitCode, complaint} = ending;
	if (exitCode === 255 || exitCode === null) return explainSshFailure(target, ending);
	if (/unknown command 'serve'/.test(complaint)) return needsUpgrade(target, 'cannot serve another machine');
	const isMissing = exitCode === 126 || exitCode === 127;
	return new ForklineError(
		'far-not-started',
		isMissing
			? `Forkline or Node was not found on ${target.name}`
			: `Forkline did not start on ${target.name}: ${lastWords(ending)}`,
		`run \`${addCommand(target)}\`, which says what is missing there`,
	);
}

const needsUpgrade = (target: Target, lack: string) =>
	new ForklineError(
		'far-version',
		`the Forkline on ${target.name} is older than this one, and ${lack}`,
		installAdvice(target),
	);

/** The two sides do not understand each other. The one with the lower version has to be upgraded. */
export function versionsDiffer(target: Target, remoteVersion: string, what: string): ForklineError {
	const order = remoteVersion.localeCompare(version, 'en', {numeric: true});
	const message = `${what}: ${target.name} has Forkline ${remoteVersion}, and this machine has ${version}`;
	if (order > 0) return new ForklineError('far-version', message, 'upgrade Forkline on this machine');
	if (order < 0) return new ForklineError('far-version', message, installAdvice(target));
	return new ForklineError('far-version', message, 'install the same build on both; if they have it, report this');
}
