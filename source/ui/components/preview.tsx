import {hasTrueColour} from '../../system/terminal-environment.js';
import {withoutColours} from '../../text/printable.js';
import type {SessionView} from '../../tracker/views.js';
import {isInTouch, whyOutOfTouch} from '../state/machines.js';
import {type ScreenState, selectedRow} from '../state/state.js';
import {Lines} from './line.js';
import {Panel} from './panel.js';

/** This is known before the screen is fetched, so the panes stay in place as the cursor moves. */
export const hasScreen = (session: SessionView | undefined) =>
	Boolean(session?.host && !session.computer && isInTouch(session));

/** A session draws in 24-bit colour whatever this terminal can show. This takes the nearest of the 256. */
function reduceColours(line: string): string {
	const toLevel = (value: string) => Math.max(0, Math.round((Number(value) - 55) / 40));
	const toIndex = (red: string, green: string, blue: string) =>
		16 + 36 * toLevel(red) + 6 * toLevel(green) + toLevel(blue);
	const reduceCode = (code: string) =>
		code.replace(
			/\b([34]8);2;(\d+);(\d+);(\d+)/g,
			(_, layer, red, green, blue) => `${layer};5;${toIndex(red, green, blue)}`,
		);
	return line.replace(/\u001b\[[\d;]*m/g, reduceCode);
}

function previewLines(state: ScreenState): string[] {
	const session = selectedRow(state)?.session;
	if (!hasScreen(session)) return [whyOutOfTouch(session) ?? 'This row has no screen to show.'];
	const {preview} = state;
	if (!preview || preview.session !== session?.id) return [];
	const lines = preview.screen ?? [];
	return hasTrueColour() ? lines : lines.map(reduceColours);
}

type Props = {state: ScreenState; title: string; note?: string; width: number; height: number};

/** The bottom of the selected session's screen, where its prompt and dialogs are. */
export function Preview({state, ...panel}: Props) {
	const {width, height} = panel;
	const all = previewLines(state);
	// Where there is little room, it goes to lines that show something within the pane's width.
	const lines =
		all.length > height ? all.filter(line => /[^\s─╌]/.test(withoutColours(line).slice(0, width - 4))) : all;
	return (
		<Panel {...panel}>
			<Lines lines={lines.slice(-height).map(text => [{text}])} />
		</Panel>
	);
}
