import {join} from 'node:path';
import {remove, tryStat, writeWhole} from '../../system/files.js';
import {stateHome} from '../../system/home.js';
import {newId} from '../../system/ids.js';

const markerPath = (marker: string) => join(stateHome(), 'autoclear', marker);

/** A marker is a file for as long as it is awaited. */
export function newMarker(): string {
	const marker = `forkline-test-${newId()}`;
	writeWhole(markerPath(marker), '');
	return marker;
}

export const isAwaited = (marker: string) => tryStat(markerPath(marker)) !== undefined;

/** Whether a submitted line is a test marker; if so, it has now arrived. */
export function receiveMarker(line: string): boolean {
	const isMarker = /^forkline-test-[a-z0-9]{8}$/.test(line.trim());
	if (isMarker) remove(markerPath(line.trim()));
	return isMarker;
}
