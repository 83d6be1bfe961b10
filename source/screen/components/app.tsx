import {Box} from 'ink';
import {bodyHeight, type Menu, type ReadingMode, type ScreenState, selectedRow} from '../state/state.js';
import {Footer, Header, nextInQueueLine} from './bars.js';
import {Browser, Preview} from './browser.js';
import {FindPanels} from './find-panels.js';
import {FormOverList} from './form.js';
import {MenuDialog, measureMenu} from './menu-dialog.js';
import {noticeLines} from './notice.js';
import {Line} from './panel.js';
import {ReaderPanel} from './reader-panel.js';
import {RequestPanel} from './request-panel.js';

type Props = {state: ScreenState; mode: ReadingMode; width: number; height: number};

function ReadingBody({state, mode, ...box}: Props) {
	if (mode.kind === 'find') return <FindPanels state={state} find={mode} height={box.height} />;
	if (mode.kind === 'reader') return <ReaderPanel state={state} reader={mode} {...box} />;
	return <ReaderPanel state={state} reader={mode.reader} field={mode.field} {...box} />;
}

/** A menu takes the lines that it needs, and leaves the rest to the list if that is enough for a few rows. */
function MenuOverList({state, menu}: {state: ScreenState; menu: Menu}) {
	const {columns, rows} = state.size;
	const needed = measureMenu(menu, columns);
	const above = {...state, size: {columns, rows: rows - needed - 2}};
	if (bodyHeight(above) < 3) return <MenuDialog menu={menu} width={columns} height={bodyHeight(state)} />;
	return (
		<>
			<Browser state={above} />
			<MenuDialog menu={menu} width={columns} height={needed} />
		</>
	);
}

function Body({state}: {state: ScreenState}) {
	const {mode} = state;
	const box = {width: state.size.columns, height: bodyHeight(state)};
	if (mode.kind === 'preview')
		return <Preview state={state} title={selectedRow(state)?.session?.name ?? 'Preview'} {...box} />;
	if (mode.kind === 'menu') return <MenuOverList state={state} menu={mode} />;
	if (mode.kind === 'reaching') return <Body state={{...state, mode: mode.from}} />;
	if (mode.kind === 'browse') return <Browser state={state} />;
	if (mode.kind === 'form') return <FormOverList state={state} form={mode} />;
	if (mode.kind === 'request') return <RequestPanel state={state} dialog={mode} {...box} />;
	return <ReadingBody state={state} mode={mode} {...box} />;
}

export function App({state}: {state: ScreenState}) {
	const {columns, rows} = state.size;
	if (columns < 30 || rows < 7) return <Line spans={[{text: 'Forkline needs 30×7'}]} />;
	const said = [...noticeLines(state), nextInQueueLine(state)].filter(line => line.length > 0);
	const notice = said.length > 0 ? said.slice(0, rows - 5) : [[]];
	// A long notice takes its lines from the panel.
	const size = {columns, rows: rows - notice.length + 1};

	return (
		<Box flexDirection="column" width={columns}>
			<Header state={state} />
			<Body state={{...state, size}} />
			<Footer state={state} notice={notice} />
		</Box>
	);
}
