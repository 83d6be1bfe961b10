import {readlinkSync, renameSync, symlinkSync} from 'node:fs';
import {attempt} from './files.js';
import {newId} from './ids.js';

export const readLink = (link: string) => attempt(() => readlinkSync(link));

/** Replaces the link by rename, so that it is never missing. */
export function pointLink(link: string, target: string): void {
	if (readLink(link) === target) return;
	const temporary = `${link}.${newId()}`;
	symlinkSync(target, temporary);
	renameSync(temporary, link);
}
