import {Box} from 'ink';
import {hasTrueColour} from '../../system/terminal-environment.js';
import {withoutColours} from '../../text/printable.js';
import type {SessionView} from '../../tracker/views.js';
import {keyFor} from '../keys/keymap.js';
import {isInTouch, whyOutOfTouch} from '../state/machines.js';
import {choosePlacement, listHeight} from '../state/panes.js';
import type {Row} from '../state/rows.js';
import {bodyHeight, type ScreenState, selectedRow} from '../state/state.js';
import {detailLines} from './details.js';
import {ListPanel} from './list-panel.js';
import {Lines, Panel} from './panel.js';

/** This is known before the screen is fetched, so the panes stay in place as the cursor moves. */
const hasScreen = (session: SessionView | undefined) =>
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

type PreviewProps = {state: ScreenState; title: string; note?: string; width: number; height: number};

/** The bottom of the selected session's screen, where its prompt and dialogs are. */
export function Preview({state, ...panel}: PreviewProps) {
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

const rowName = ({session, handoff, message, offer}: Row) =>
	session?.name ?? (handoff ?? offer)?.task ?? (message ? 'Message' : 'Project');

type Props = {state: ScreenState; row: Row};

/** The two lines of a panel's frame. */
const frame = 2;

/** Under this width a preview cuts off much of a session's screen. */
const wideEnough = 100;

function PreviewPane({state, width, height}: {state: ScreenState; width: number; height: number}) {
	const note = `${keyFor(state, 'preview')} enlarge, ${keyFor(state, 'diff')} diff`;
	return <Preview state={state} title="Preview" note={note} width={width} height={height} />;
}

/** The list, the details and the preview, each as wide as the screen. */
function Stacked({state, row}: Props) {
	const width = state.size.columns;
	const listed = listHeight(state);
	const room = bodyHeight(state) - listed - frame;
	const previewed = room >= 15 && hasScreen(row.session);
	const details = detailLines(row, state, width - 4, previewed ? Math.max(9, Math.floor(room / 2)) : room);
	return (
		<>
			<ListPanel state={state} width={width} height={listed} />
			<Panel title={rowName(row)} width={width} height={previewed ? details.length : room}>
				<Lines lines={details} />
			</Panel>
			{previewed && <PreviewPane state={state} width={width} height={room - details.length - frame} />}
		</>
	);
}

/** The last details give way to the preview, but never the first ten lines, which hold the two facts. */
const detailRoom = (height: number) => Math.max(10, Math.floor(height / 2));

function SideBySide({state, row}: Props) {
	const {columns} = state.size;
	const height = bodyHeight(state);
	// A handoff's row is short, and its document needs the room.
	const left = state.view === 'handoffs' ? Math.max(62, Math.round(columns * 0.4)) : Math.round(columns * 0.6);
	const right = columns - left;
	const previewed = height >= 17 && hasScreen(row.session);
	const details = detailLines(row, state, right - 4, previewed ? detailRoom(height) : height);
	// A short tree leaves its room to the preview, which then runs under both panes.
	const across = previewed && right < wideEnough && state.rows.length <= detailRoom(height);
	const abovePreview = across ? Math.max(state.rows.length, details.length) : details.length;
	const upper = previewed ? abovePreview : height;
	const preview = previewed && (
		<PreviewPane state={state} width={across ? columns : right} height={height - upper - frame} />
	);
	return (
		<>
			<Box>
				<ListPanel state={state} width={left} height={across ? upper : height} />
				<Box flexDirection="column">
					<Panel title={rowName(row)} width={right} height={upper}>
						<Lines lines={details} />
					</Panel>
					{!across && preview}
				</Box>
			</Box>
			{across && preview}
		</>
	);
}

export function Browser({state}: {state: ScreenState}) {
	const row = selectedRow(state);
	const placement = choosePlacement(state);
	if (!row || placement === 'none')
		return <ListPanel state={state} width={state.size.columns} height={bodyHeight(state)} />;
	return placement === 'below' ? <Stacked state={state} row={row} /> : <SideBySide state={state} row={row} />;
}
