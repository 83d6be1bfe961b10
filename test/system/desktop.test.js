// Scripts stand in for the programs of macOS and Windows, and keep what they are given.
import {mkdtempSync, readFileSync, rmSync, writeFileSync} from 'node:fs';
import {tmpdir} from 'node:os';
import {join} from 'node:path';
import {expect, onTestFinished, test} from 'vitest';
import {copyText} from '../../source/system/clipboard.js';
import {notifyDesktop} from '../../source/system/desktop.js';
import {useEnvironment} from '../support/far-api.js';

const text = 'Read /home/zoë/修复/🌸.md';

/** `programs` has the exit code of each that is installed. Returns a way to read what one was given. */
function install(programs, variables = {}) {
	const folder = mkdtempSync(join(tmpdir(), 'desktop-'));
	onTestFinished(() => rmSync(folder, {recursive: true}));
	for (const [name, code] of Object.entries(programs)) {
		const script = `#!/bin/sh\n/bin/cat >"$0.input"; echo "$@" >"$0.args"; echo "$LC_ALL" >"$0.locale"; exit ${code}\n`;
		writeFileSync(join(folder, name), script, {mode: 0o755});
	}
	useEnvironment({PATH: folder, HOME: folder, LANG: 'C', LC_ALL: 'C', ...variables});
	return (file, encoding = 'utf8') => readFileSync(join(folder, file), encoding);
}

test.each(['osascript', 'notify-send'])('the terminal is told and rings, though %s succeeds', async program => {
	const read = install({[program]: 0});
	const written = [];
	await notifyDesktop('für needs you', {write: each => written.push(each)});
	expect(written).toEqual(['\u001b]9;Forkline: für needs you\u0007\u0007']);
	expect(read(`${program}.args`)).toMatch(/ -- für needs you\n$/);
	expect(read(`${program}.locale`)).toMatch(/UTF-8/);
});

test('a notifier that fails leaves the notice to the next', async () => {
	const read = install({'notify-send': 1, osascript: 0});
	await notifyDesktop('db is done', {write() {}});
	expect(read('osascript.args')).toContain('db is done');
});

test('clip.exe gets UTF-16 with no byte order mark', async () => {
	const read = install({'clip.exe': 0});
	await copyText(text, {});
	expect(read('clip.exe.input', 'utf16le')).toBe(text);
});

test('pbcopy gets UTF-8 and a locale that says so', async () => {
	const read = install({pbcopy: 0});
	await copyText(text, {});
	expect([read('pbcopy.input'), read('pbcopy.locale')]).toEqual([text, expect.stringMatching(/UTF-8/)]);
});

test.each([
	['wl-copy', {WAYLAND_DISPLAY: 'none'}],
	['xclip', {DISPLAY: 'none'}],
	['xsel', {DISPLAY: 'none'}],
])('where clip.exe cannot run, %s copies', async (program, variables) => {
	const read = install({'clip.exe': 126, [program]: 0}, variables);
	await copyText(text, {});
	expect(read(`${program}.input`)).toBe(text);
});
