// The copy of the build, and the Node, that sessions call back into.
import {chmodSync, cpSync, lstatSync, realpathSync, renameSync, statSync, utimesSync} from 'node:fs';
import {join} from 'node:path';
import {build} from '../build.js';
import {installFolder, readAsset} from '../system/assets.js';
import {findExecutables} from '../system/executable.js';
import {attempt, listFolder, makeFolder, readText, remove, tryStat, writeWhole} from '../system/files.js';
import {stateHome} from '../system/home.js';
import {newId} from '../system/ids.js';
import {pointLink, readLink} from '../system/links.js';
import {fill, quoteForShell} from '../text/template.js';
import {day} from '../text/time.js';

const ownNode = process.execPath;

/** A process that lives long, such as the MCP server, can outlast the file that it was started from. */
function findOwnNode(): string | undefined {
	const startedAt = Date.now() - process.uptime() * 1000;
	const changedAt = tryStat(ownNode)?.ctimeMs;
	return changedAt !== undefined && changedAt <= startedAt ? ownNode : undefined;
}

/** Where to look after the session's own PATH, as words for a shell: the links to this Node, then its other versions. */
function listOtherPlaces(): string[] {
	const links = findExecutables('node').filter(path => attempt(() => realpathSync(path)) === ownNode);
	const [, above, below] = /^(.*\/)v?\d+\.\d+\.\d+[^/]*(\/.*)$/.exec(ownNode) ?? [];
	const versions = above && below ? [`${quoteForShell(above)}[v0-9]*${quoteForShell(below)}`] : [];
	return [...[ownNode, ...links].map(quoteForShell), ...versions];
}

function writeScript(path: string, values: Record<string, string>): void {
	const script = fill(readAsset('node.sh'), values);
	// In earlier builds this was a link to Node itself, which is too large to read.
	const isScript = attempt(() => lstatSync(path))?.isFile();
	if (isScript && readText(path) === script) return;
	const temporary = `${path}.${newId()}`;
	writeWhole(temporary, script, {durable: true});
	chmodSync(temporary, 0o700);
	renameSync(temporary, path);
}

/** `runtime/node` is a script that runs a Node, and finds another when that one is removed or replaced. */
function installNode(folder: string): void {
	const link = join(folder, 'node-link');
	const stamp = join(folder, 'node-stamp');
	const node = findOwnNode();
	if (node && readLink(link) !== node) {
		const seconds = statSync(node).mtimeMs / 1000;
		writeWhole(stamp, '');
		utimesSync(stamp, seconds, seconds);
		pointLink(link, node);
	}
	const others = listOtherPlaces().join(' ');
	writeScript(join(folder, 'node'), {link: quoteForShell(link), stamp: quoteForShell(stamp), others});
}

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
