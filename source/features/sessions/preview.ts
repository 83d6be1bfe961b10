import * as z from 'zod/mini';
import {findSavedConversation, getAgent} from '../../agents/registry.js';
import {countDirtyFiles} from '../../git/status.js';
import {readSessionQuickly} from '../../model/find.js';
import type {Session} from '../../model/sessions/session.js';
import {operation, sessionField} from '../../operation.js';
import * as safe from '../../remote/schemas.js';
import {attempt} from '../../system/files.js';
import {isAliveHere} from '../../system/process.js';
import {joinLines, printableInColour, withoutColours} from '../../text/printable.js';
import {loadHost} from '../../tracker/choose-host.js';
import {lookUpLive} from './look-up.js';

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

const screenSchema = () => z.nullable(safe.list(safe.screenRow));

export const preview = operation({
	name: 'preview',
	summary: "print a session's screen; if it has none, its last reply",
	input: z.object({session: sessionField()}),
	output: () => z.object({screen: screenSchema(), lastReply: z.nullable(safe.line), dirty: z.nullable(safe.amount)}),
	effect: 'reads',
	offeredTo: ['shell', 'remote'],
	async run({project}, input) {
		const session = await lookUpLive(project, input.session);
		const [screen = null, lastReply = null, dirty = null] = await Promise.all([
			captureScreen(session),
			readLastReply(session),
			countDirtyFiles(session.cwd),
		]);
		return {screen, lastReply, dirty};
	},
	text: ({screen, lastReply}) => screen ?? lastReply ?? 'It has no screen, and no reply was found.',
	async shell({run, show, write, wantsJson}) {
		const output = await run();
		// Only a terminal gets the screen with its colours.
		if (output.screen && process.stdout.isTTY && !wantsJson) await write(joinLines(output.screen));
		else await show({...output, screen: output.screen?.map(withoutColours) ?? null});
	},
});

export const showScreen = operation({
	name: 'captureScreen',
	summary: "give a session's screen, with its colours",
	input: z.object({session: sessionField()}),
	output: screenSchema,
	effect: 'reads',
	offeredTo: ['screen', 'remote'],
	run: async ({project}, {session}) => (await captureScreen(readSessionQuickly(project, session))) ?? null,
});

export const showLastReply = operation({
	name: 'readLastReply',
	summary: "give the start of a session's last reply",
	input: z.object({session: sessionField()}),
	output: () => z.nullable(safe.line),
	effect: 'reads',
	offeredTo: ['screen', 'remote'],
	run: async ({project}, {session}) => (await readLastReply(readSessionQuickly(project, session))) ?? null,
});
