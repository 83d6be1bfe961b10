import type {Command} from 'commander';
import {lookUpLive} from '../../features/sessions/look-up.js';
import {captureScreen, readLastReply} from '../../features/sessions/preview.js';
import {countDirtyFiles} from '../../features/worktrees/diff.js';
import {openProject} from '../../store/project.js';
import {withoutColours} from '../../text/printable.js';
import {print, wantsJson} from '../shared/output.js';

export function define(command: Command): void {
	command
		.description("print a session's screen; if it has none, its last reply")
		.argument('<session>')
		.action(async (query: string) => {
			const session = await lookUpLive(openProject(), query);
			const lines = await captureScreen(session);
			if (lines && process.stdout.isTTY && !wantsJson()) return void process.stdout.write(`${lines.join('\n')}\n`);
			const [screen, lastReply] = [lines?.map(withoutColours) ?? null, (await readLastReply(session)) ?? null];
			return print(
				{screen, lastReply, dirty: (await countDirtyFiles(session)) ?? null},
				() => screen ?? [lastReply ?? 'It has no screen, and no reply was found.'],
			);
		});
}
