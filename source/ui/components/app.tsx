import {Box} from 'ink';
import {bodyHeight, type ScreenState, selectedRow} from '../state/state.js';
import {Footer, Header} from './bars.js';
import {Browser} from './browser.js';
import {FormOverList} from './form-over-list.js';
import {Line} from './line.js';
import {MenuDialog} from './menu-dialog.js';
import {noticeLines} from './notice-lines.js';
import {Preview} from './preview.js';
import {ReadingBody} from './reading-body.js';
import {RequestPanel} from './request-panel.js';

function Body({state}: {state: ScreenState}) {
	const {mode} = state;
	const box = {width: state.size.columns, height: bodyHeight(state)};
	if (mode.kind === 'preview')
		return <Preview state={state} title={selectedRow(state)?.session?.name ?? 'Preview'} {...box} />;
	if (mode.kind === 'menu') return <MenuDialog menu={mode} {...box} />;
	if (mode.kind === 'browse') return <Browser state={state} />;
	if (mode.kind === 'form') return <FormOverList state={state} form={mode} />;
	if (mode.kind === 'request') return <RequestPanel state={state} dialog={mode} {...box} />;
	return <ReadingBody state={state} mode={mode} {...box} />;
}

export function App({state}: {state: ScreenState}) {
	const {columns, rows} = state.size;
	if (columns < 30 || rows < 7) return <Line spans={[{text: 'Forkline needs 30×7'}]} />;
	const notice = noticeLines(state).slice(0, rows - 5);
	// A long notice takes its lines from the panel, which scrolls to keep the selection in sight.
	const size = {columns, rows: rows - notice.length + 1};
	const top = Math.max(state.top, state.index - bodyHeight({size}) + 1);
	return (
		<Box flexDirection="column" width={columns}>
			<Header state={state} />
			<Body state={{...state, size, top}} />
			<Footer state={state} notice={notice} />
		</Box>
	);
}
