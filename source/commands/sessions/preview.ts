import type {Command} from 'commander';
import {lookUpLive} from '../../features/sessions/look-up.js';
import {captureScreen, readLastReply} from '../../features/sessions/preview.js';
import {countDirtyFiles} from '../../features/worktrees/diff.js';
import {openProject} from '../../store/project.js';
import {withoutColours} from '../../text/printable.js';
import {printsToTerminal} from '../shared/asker.js';
import {print, wantsJson} from '../shared/output.js';

async function preview(query: string): Promise<void> {
	const session = await lookUpLive(openProject(), query);
	const coloured = await captureScreen(session);
	// Only a terminal gets the screen with its colours.
	if (coloured && printsToTerminal() && !wantsJson()) {
		process.stdout.write(`${coloured.join('\n')}\n`);
		return;
	}
	const screen = coloured?.map(withoutColours) ?? null;
	const lastReply = (await readLastReply(session)) ?? null;
	const dirty = (await countDirtyFiles(session)) ?? null;
	await print({screen, lastReply, dirty}, () => screen ?? [lastReply ?? 'It has no screen, and no reply was found.']);
}

export function define(command: Command): void {
	command.description("print a session's screen; if it has none, its last reply").argument('<session>').action(preview);
}
