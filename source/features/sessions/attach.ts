import {getAgent} from '../../agents/registry.js';
import {ForklineError} from '../../errors.js';
import type {Attachment, OuterKeys} from '../../hosts/host.js';
import type {Project} from '../../store/project.js';
import {loadHost} from '../../tracker/choose-host.js';
import {adviseGoingTo, lookUpLive, requireRun, sessionArgument} from './look-up.js';
import {markSeen} from './seen.js';

/** The session counts as seen, unless it would take a terminal to show it and the caller has none. */
export async function attachSession(
	project: Project,
	query: string,
	{hasTerminal = true, outerKeys}: {hasTerminal?: boolean; outerKeys?: OuterKeys} = {},
): Promise<Attachment & {session: string}> {
	const session = await lookUpLive(project, query);
	const {address, launcher} = requireRun(session, 'there is nothing to attach to');
	if (!address && !launcher) {
		const name = sessionArgument(session);
		throw new ForklineError(
			'elsewhere',
			`"${session.name}" was started outside Forkline, so Forkline cannot show it`,
			`${adviseGoingTo(session)}; to move it here, exit it there and run \`forkline resume ${name}\``,
		);
	}
	if (!address) throw new ForklineError('starting', `"${session.name}" is still starting`, 'try again in a moment');
	const host = await loadHost(address.host, getAgent(session.agent));
	const attachment = await host.attach(address, launcher !== undefined, outerKeys);
	if (hasTerminal || !attachment.command) await markSeen(project, session.id, address);
	return {...attachment, session: session.id};
}
