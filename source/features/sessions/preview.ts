import {findSavedConversation, getAgent} from '../../agents/registry.js';
import type {Session} from '../../model/sessions/session.js';
import {attempt} from '../../system/files.js';
import {isAliveHere} from '../../system/process.js';
import {printableInColour, withoutColours} from '../../text/printable.js';
import {loadHost} from '../../tracker/choose-host.js';

/** The session's screen, without its runs of blank lines; nothing if it has none that a host can show. */
export async function captureScreen({run, agent}: Session): Promise<string[] | undefined> {
	// A pane's id may be another's once its process is gone.
	if (!run?.address || !run.process || !isAliveHere(run.process)) return undefined;
	const host = await loadHost(run.address.host, getAgent(agent));
	const lines = (await host.preview(run.address)).split('\n').map(printableInColour);
	const isBlank = (index: number) => withoutColours(lines[index] ?? '').trim() === '';
	return lines.filter((_, index) => !isBlank(index) || !isBlank(index + 1));
}

export async function readLastReply(session: Session): Promise<string | undefined> {
	const saved = await findSavedConversation(session);
	const event = attempt(() => saved?.transcript.lastEvent(({kind}) => kind === 'reply'));
	return event?.kind === 'reply' ? event.text.slice(0, 400).replace(/\s+/g, ' ').trim() : undefined;
}
