import {join} from 'node:path';
import {readText} from '../../system/files.js';
import type {Limits} from '../limits.js';
import {findHome} from './transcript-paths.js';

/** A session that may ask for more, of the user alone. */
export const inSandbox = (sandbox: string) => `${sandbox} on-request user`;

export const read: Limits['read'] = ({settings}) => ({mode: settings?.permissionMode, flags: []});

/** Left to itself, Codex starts in nothing looser than `workspace-write`. */
const allowsEverything = () => /^[^#\n]*danger-full-access/m.test(readText(join(findHome(), 'config.toml')) ?? '');

function chooseMode(sourceMode: string | undefined): string | undefined {
	const [sandbox = 'workspace-write'] = sourceMode?.split(' ') ?? [];
	if (sandbox === 'danger-full-access') return undefined;
	// A profile of the user's own is known only by its name, which says nothing on another machine.
	if (sandbox !== 'workspace-write') return inSandbox('read-only');
	return allowsEverything() ? inSandbox(sandbox) : undefined;
}

export const tighten: Limits['tighten'] = (flags, {mode}) => ({flags, mode: chooseMode(mode)});
