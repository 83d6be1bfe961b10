import type {RequestDialog} from '../state/request.js';
import type {ScreenState} from '../state/state.js';

type Props = {state: ScreenState; dialog: RequestDialog; width: number; height: number};

export function RequestPanel(_props: Props) {
	return null;
}
