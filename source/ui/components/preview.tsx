import {withoutColours} from '../../text/printable.js';
import type {SessionView} from '../../tracker/views.js';
import {type ScreenState, selectedRow} from '../state/state.js';
import {Lines} from './line.js';
import {Panel} from './panel.js';

/** This is known before the screen is fetched, so the panes stay in place as the cursor moves. */
export const hasScreen = (session: SessionView | undefined) => Boolean(session?.host);

function previewLines(state: ScreenState): string[] {
	const session = selectedRow(state)?.session;
	if (!hasScreen(session)) return ['This row has no screen to show.'];
	const {preview} = state;
	if (!preview || preview.session !== session?.id) return [];
	return preview.screen ?? [];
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
