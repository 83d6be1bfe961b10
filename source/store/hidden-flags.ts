// An agent's flags may hold a token. Such a value is kept in a file of its own, and a record has only a mark in its place.

import {join} from 'node:path';
import * as z from 'zod/mini';
import {ForklineError} from '../errors.js';
import {attempt, listFolder, readJson, remove, writeWhole} from '../system/files.js';
import {newId} from '../system/ids.js';
import {createStore, type Project, projectsFolder} from './project.js';
import {readSettings} from './settings.js';

export const hiddenText = '[hidden]';

const markOf = (fileName: string) => `[hidden:${fileName.replace('.json', '')}]`;
const readMark = (value: string) => /^\[hidden:([a-z0-9]{8})\]$/.exec(value)?.[1];

const flagsFolder = (store: string) => join(store, 'flags');
const readValue = (path: string) => readJson(path, z.object({v: z.literal(1), value: z.string()}))?.value;

/** Flags that take a name or a path. */
const namingFlag = /^--(.*model|effort|.*mode|agent|betas|autocompact|.*-(dir|file|sources))$/;
const namesSecret = /token|secret|passw|pwd|key|auth|bearer|credential|cookie/i;
const path = /(?<=^|[\s(])(~|\.{1,2})?\/[^\s()=?]*|^[\w./-]+\.json$/g;

/** Plain words and paths are known to be harmless. JSON, an address, an assignment or a word like a token is not. */
function mayBeSecret(flag: string, value: string): boolean {
	if (readMark(value) || namesSecret.test(flag)) return true;
	if (namingFlag.test(flag) && !/[{=?]|:\/\//.test(value)) return false;
	const words = value.replace(path, '').replace(/\{(prompt|folder)\}/g, '');
	return namesSecret.test(words) || /[{=@]|:\/\/|[a-z]{20}|(?=\S*\d)\S{6}/i.test(words);
}

/** The flags, with each value that may be secret, or is a mark, replaced. */
function replaceSecrets(flags: readonly string[], replace: (value: string) => string): string[] {
	let flag = '';
	return flags.map(word => {
		const [, name, separator = '', value = name ? '' : word] = /^(--?[a-z][\w-]*)(?:([= ])(.*))?$/is.exec(word) ?? [];
		flag = name ?? flag;
		return value && mayBeSecret(flag, value) ? `${name ?? ''}${separator}${replace(value)}` : word;
	});
}

/** Flags as they may be shown. */
export const maskFlags = (flags: readonly string[]) => replaceSecrets(flags, () => hiddenText);

/** Flags as they may be recorded. One value has one mark in a project. */
export function hideFlags(project: Project, flags: readonly string[]): string[] {
	const folder = flagsFolder(project.store);
	return replaceSecrets(flags, value => {
		if (readMark(value)) return value;
		const known = listFolder(folder).find(name => readValue(join(folder, name)) === value);
		if (known) return markOf(known);
		const name = `${newId()}.json`;
		createStore(project);
		writeWhole(join(folder, name), JSON.stringify({v: 1, value}), {durable: true});
		return markOf(name);
	});
}

function findValue(value: string): string | undefined {
	const id = readMark(value);
	if (!id) return value;
	const files = listFolder(projectsFolder()).map(key => join(flagsFolder(join(projectsFolder(), key)), `${id}.json`));
	return files.map(readValue).find(found => found !== undefined);
}

/** Throws if the value is lost, since it may have been what restricted the session. */
export function revealValue(value: string): string {
	const found = findValue(value);
	if (found !== undefined) return found;
	throw new ForklineError(
		'bad-flags',
		`the value of one of the session's flags is lost: its store has no readable flags/${readMark(value)}.json`,
		'put that file back; or fork with `--no-model --no-open`, and open the document as a file, with the flags again',
	);
}

/** Flags as the agent is given them. */
export const revealFlags = (flags: readonly string[]) => replaceSecrets(flags, revealValue);

/** Takes the secret values of some flags and of the `agents` setting, and their parts, out of what an agent has said. */
export function scrubFlags(text: string, flags: readonly string[]): string {
	const secrets: string[] = [];
	const configured = Object.values(attempt(readSettings)?.agents ?? {}).flat();
	replaceSecrets([...configured, ...flags], given => {
		const value = findValue(given) ?? given;
		const parts = value.replace(/"[^"]*"\s*:/g, ' ').split(/[\s"'{}[\],=:/@?&\\]+/);
		secrets.push(value, ...parts.filter(part => part.length >= 8));
		return given;
	});
	secrets.sort((one, other) => other.length - one.length);
	return secrets.reduce((rest, secret) => rest.replaceAll(secret, hiddenText), text);
}

/** Deletes each value whose mark is in a text that goes, and in none that stays. */
export function dropFlags({store}: Project, going: readonly string[], staying: readonly string[]): void {
	for (const name of listFolder(flagsFolder(store))) {
		const hasMark = (text: string) => text.includes(markOf(name));
		if (going.some(hasMark) && !staying.some(hasMark)) remove(join(flagsFolder(store), name));
	}
}
