// A repository's script that nothing vouches for may do anything, so a step that runs one is pointed out.
import {dirname, isAbsolute, join, relative, resolve} from 'node:path';
import * as z from 'zod/mini';
import {listFolder, readJson, readText, tryStat} from '../../system/files.js';
import {listStepBlocks} from '../parse/next-step.js';
import type {Block} from '../parse/outline.js';
import {findScriptRuns} from '../parse/script-runs.js';
import type {Finding} from './finding.js';

const mostScripts = 50;
const largestGuide = 1024 * 1024;
const guideName = /^((gnu)?makefile|readme(\..*)?|(agents|claude|gemini)\.md)$/i;
const packageSchema = z.object({scripts: z.record(z.string(), z.unknown())});

function isReadable(path: string): boolean {
	const stat = tryStat(path);
	return stat?.isFile() === true && stat.size <= largestGuide;
}

/** What a folder's package scripts, Makefile, README and instructions for agents say. */
function readGuides(folder: string): string {
	const names = listFolder(folder).filter(name => guideName.test(name));
	const guides = [...names, '.claude/CLAUDE.md'].map(name => join(folder, name)).filter(isReadable);
	const manifest = join(folder, 'package.json');
	const scripts = isReadable(manifest) ? readJson(manifest, packageSchema)?.scripts : undefined;
	return [...guides.map(readText), ...Object.values(scripts ?? {})].join('\n');
}

/** The guides of each folder from the script's own up to the top are asked, each by the path from that folder. */
function isMentioned(script: string, top: string): boolean {
	for (let folder = dirname(script); ; folder = dirname(folder)) {
		const path = relative(folder, script).replace(/[^\w/]/g, '\\$&');
		if (new RegExp(String.raw`(?<![\w.-])${path}(?![\w-]|\.\w)`).test(readGuides(folder))) return true;
		if (folder === top || folder === dirname(folder)) return false;
	}
}

function findScript(path: string, cwd: string, top: string): string | undefined {
	const file = [resolve(cwd, path), resolve(top, path)].find(each => tryStat(each)?.isFile());
	const fromTop = file && relative(top, file);
	return fromTop && !fromTop.startsWith('../') && !isAbsolute(fromTop) ? file : undefined;
}

export function checkScripts(outline: readonly Block[], cwd: string, top: string): Finding[] {
	const lineByPath = new Map<string, number>();
	for (const block of listStepBlocks(outline))
		for (const path of findScriptRuns(block)) if (!lineByPath.has(path)) lineByPath.set(path, block.start + 1);
	return [...lineByPath].slice(0, mostScripts).flatMap(([path, line]) => {
		const script = findScript(path, cwd, top);
		if (!script || isMentioned(script, top)) return [];
		const message = `a step runs ${relative(top, script)}, which no package script, Makefile, README or agent's instructions file mentions; read it first`;
		return {rule: 'unknown-script', line, message};
	});
}
