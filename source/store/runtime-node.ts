// `runtime/node` is a script that runs a Node, and finds another when that one is removed or replaced.
import {chmodSync, lstatSync, realpathSync, renameSync, statSync, utimesSync} from 'node:fs';
import {join} from 'node:path';
import {readAsset} from '../system/assets.js';
import {findExecutables} from '../system/executable.js';
import {attempt, readText, tryStat, writeWhole} from '../system/files.js';
import {newId} from '../system/ids.js';
import {pointLink, readLink} from '../system/links.js';
import {fill, quoteForShell} from '../text/template.js';

const ownNode = process.execPath;

/** A process that lives long, such as the MCP server, can outlast the file that it was started from. */
export function findOwnNode(): string | undefined {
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

export function installNode(folder: string): void {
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
