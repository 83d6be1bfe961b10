// How a document from another machine is judged. What its sidecar says of that machine's files cannot be looked at here.
import type {Handoff} from '../../model/handoffs/handoff.js';
import {count} from '../../text/template.js';
import type {Sidecar} from '../sidecar.js';
import type {Reason} from './verdicts.js';

export type Carried = Pick<Handoff, 'origin' | 'largeFiles'>;

/** The sidecar, with this machine's times for the large files that came unchanged. */
export function withOwnTimes(sidecar: Sidecar | undefined, {largeFiles = []}: Carried = {}): Sidecar | undefined {
	if (!sidecar?.repository || largeFiles.length === 0) return sidecar;
	const dirty = sidecar.repository.dirty.map(file => ({...file, ...largeFiles.find(({path}) => path === file.path)}));
	return {...sidecar, repository: {...sidecar.repository, dirty}};
}

export function judgeLeftBehind({origin}: Carried = {}): Reason | undefined {
	const left = origin?.past?.work.leftBehind;
	if (!left) return undefined;
	const text = `it was carried without \`--with-changes\`, which left ${count(left, 'uncommitted file')} on the other machine`;
	return {verdict: 'drifted', text};
}
