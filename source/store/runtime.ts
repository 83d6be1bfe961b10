import {cpSync, renameSync} from 'node:fs';
import {join} from 'node:path';
import {build} from '../build.js';
import {installFolder} from '../system/assets.js';
import {listFolder, makeFolder, remove, tryStat} from '../system/files.js';
import {stateHome} from '../system/home.js';
import {newId} from '../system/ids.js';
import {pointLink, readLink} from '../system/links.js';
import {day} from '../text/time.js';
import {findOwnNode, installNode} from './runtime-node.js';

export const runtimePath = (...parts: string[]) => join(stateHome(), 'runtime', ...parts);

/** The program with which to start another Forkline process. */
export const findNode = () => findOwnNode() ?? runtimePath('node');

const isCopy = () => installFolder().includes('/runtime/builds/');

function copyBuild(prepare: (folder: string) => void): void {
	const temporary = runtimePath('builds', `.${newId()}`);
	try {
		makeFolder(temporary);
		cpSync(installFolder(), temporary, {recursive: true, verbatimSymlinks: true});
		prepare(temporary);
		renameSync(temporary, runtimePath('builds', build));
	} catch (error) {
		remove(temporary);
		// Another process may have put the same build there first.
		if (!tryStat(runtimePath('builds', build))) throw error;
	}
}

function dropOldBuilds(): void {
	const previous = readLink(runtimePath('current'));
	for (const name of listFolder(runtimePath('builds'))) {
		const path = runtimePath('builds', name);
		const isOld = Date.now() - (tryStat(path)?.mtimeMs ?? 0) > 30 * day;
		if (isOld && name !== build && join('builds', name) !== previous) remove(path);
	}
}

/** Whether sessions call another build than the installed one. A copy in the runtime folder always answers no. */
export function isRuntimeBehind(): boolean {
	const current = readLink(runtimePath('current'));
	return !isCopy() && current !== undefined && current !== join('builds', build);
}

/**
 * Sessions call back into Forkline for as long as they live, through `runtime/current`: a copy of the build that
 * was last used. So the installed package can be upgraded, moved or removed under them.
 */
export function installRuntime(prepare: (folder: string) => void): void {
	if (!tryStat(runtimePath('builds', build))) {
		copyBuild(prepare);
		dropOldBuilds();
	}
	// A copy that has run since before an upgrade must not lead the other sessions back to itself.
	if (!isCopy() || !tryStat(runtimePath('current'))) pointLink(runtimePath('current'), join('builds', build));
	installNode(runtimePath());
}
