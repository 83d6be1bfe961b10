import {Box} from 'ink';
import {bodyHeight, type ScreenState, selectedRow} from '../state/state.js';
import {readerLines} from '../state/wrap.js';
import {Footer, Header} from './bars.js';
import {Browser} from './browser.js';
import {FormDialog} from './form-dialog.js';
import {Line, Lines} from './line.js';
import {MenuDialog} from './menu-dialog.js';
import {noticeLines} from './notice-lines.js';
import {Panel} from './panel.js';
import {Preview} from './preview.js';

function Body({state}: {state: ScreenState}) {
	const {mode} = state;
	const box = {width: state.size.columns, height: bodyHeight(state)};
	if (mode.kind === 'preview')
		return <Preview state={state} title={selectedRow(state)?.session?.name ?? 'Preview'} {...box} />;
	if (mode.kind === 'form') return <FormDialog form={mode} {...box} />;
	if (mode.kind === 'menu') return <MenuDialog menu={mode} {...box} />;
	if (mode.kind !== 'reader') return <Browser state={state} />;
	const lines = readerLines(mode, box.width);
	const end = Math.min(lines.length, mode.offset + box.height);
	return (
		<Panel title={mode.title} note={lines.length > box.height ? `${end}/${lines.length}` : ''} {...box}>
			<Lines lines={lines.slice(mode.offset, end).map(text => [{text}])} />
		</Panel>
	);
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
