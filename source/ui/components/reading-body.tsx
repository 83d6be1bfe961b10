import type {ReadingMode} from '../state/reader.js';
import type {ScreenState} from '../state/state.js';
import {FindPanels} from './find-panels.js';
import {ReaderPanel} from './reader-panel.js';

type Props = {state: ScreenState; mode: ReadingMode; width: number; height: number};

export function ReadingBody({state, mode, ...box}: Props) {
	if (mode.kind === 'find') return <FindPanels state={state} find={mode} height={box.height} />;
	if (mode.kind === 'reader') return <ReaderPanel state={state} reader={mode} {...box} />;
	return <ReaderPanel state={state} reader={mode.reader} field={mode.field} {...box} />;
}
