import {withoutColours} from '../../text/printable.js';
import type {ScreenState} from '../state.js';
import {selectedRow} from '../state.js';
import {Lines} from './line.js';
import {Panel} from './panel.js';

export function previewLines(state: ScreenState): string[] | undefined {
	const session = selectedRow(state)?.session;
	return session?.status !== 'ended' && state.glance?.session === session?.id ? state.glance?.preview : undefined;
}

/** The bottom of the selected session's screen, where its prompt and dialogs are. */
export function Preview({
	state,
	title,
	width,
	height,
}: {
	state: ScreenState;
	title: string;
	width: number;
	height: number;
}) {
	const all = previewLines(state) ?? ['This row has no screen to show.'];
	// Where there is little room, it goes to lines that show something within the pane's width.
	const lines =
		all.length > height ? all.filter(line => /[^\s─╌]/.test(withoutColours(line).slice(0, width - 4))) : all;
	return (
		<Panel title={title} width={width} height={height}>
			<Lines lines={lines.slice(-height).map(text => [{text}])} />
		</Panel>
	);
}
