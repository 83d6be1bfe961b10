import {type ReadingMode, readerLines} from '../state/reader.js';
import type {ScreenState} from '../state/state.js';
import {Browser} from './browser.js';
import {Lines} from './line.js';
import {Panel} from './panel.js';

type Props = {state: ScreenState; mode: ReadingMode; width: number; height: number};

export function ReadingBody({state, mode, ...box}: Props) {
	if (mode.kind === 'find') return <Browser state={state} />;
	const lines = readerLines(mode, box.width);
	const end = Math.min(lines.length, mode.offset + box.height);
	return (
		<Panel title={mode.title} note={lines.length > box.height ? `${end}/${lines.length}` : ''} {...box}>
			<Lines lines={lines.slice(mode.offset, end).map(text => [{text}])} />
		</Panel>
	);
}
