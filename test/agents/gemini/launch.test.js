// What Forkline foresees of Gemini's start. live.agents.js holds the real program to the same.
import {mkdirSync, symlinkSync, writeFileSync} from 'node:fs';
import {join} from 'node:path';
import {expect, test} from 'vitest';
import {read} from '../../../source/agents/gemini/screen.js';
import {readTrust} from '../../../source/agents/gemini/settings.js';
import {scratchFolder} from '../../support/scratch.js';

test('a folder is undecided only where Gemini would ask about it', () => {
	const home = scratchFolder();
	const environment = {HOME: home, GEMINI_CLI_SYSTEM_SETTINGS_PATH: join(home, 'system.json')};
	for (const folder of ['.gemini', 'work/shop/vendor', 'work/shop2']) mkdirSync(join(home, folder), {recursive: true});
	symlinkSync(join(home, 'work/shop'), join(home, 'link'));
	const save = (name, text) => writeFileSync(join(home, name), text);
	const answer = rules => {
		const absolute = Object.entries(rules).map(([folder, level]) => [join(home, folder), level]);
		save('.gemini/trustedFolders.json', JSON.stringify(Object.fromEntries(absolute)));
	};
	const trust = (folder, more) => readTrust(join(home, folder), {...environment, ...more});

	expect(trust('work/shop')).toBe('undecided');
	answer({'work/shop': 'TRUST_FOLDER', 'work/shop/vendor': 'DO_NOT_TRUST'});
	expect(['link', 'work/shop/vendor', 'work/shop2'].map(each => trust(each))).toEqual([
		'trusted',
		'untrusted',
		'undecided',
	]);
	answer({'work/shop': 'TRUST_PARENT'});
	expect([trust('work/shop2'), trust('.')]).toEqual(['trusted', 'undecided']);
	expect(trust('.', {GEMINI_CLI_TRUST_WORKSPACE: 'true'})).toBe('trusted');
	expect(trust('work/shop', {GEMINI_RESTRICTED_MODE: 'true'})).toBe('untrusted');
	save('.gemini/settings.json', '// Mine\n{"security": {"folderTrust": {"enabled": false}}}');
	expect(trust('.')).toBe('trusted');
	save('system.json', '{"security": {"folderTrust": {"enabled": true}}}');
	expect(trust('.')).toBe('undecided');
});

test('a dialog is known by its own box, and not by one that a tool has printed', () => {
	const box = words => `╭──╮\n│ ${words} │\n│ ● 1. Yes │\n│   2. No │\n╰──╯\n`;
	const prompt = ' >   Type your message or @path/to/file\n';
	const bound = {run: {bound: true}};
	expect(read(box('Usage limit reached for pro.'), bound)).toMatchObject({kind: 'dialog', outOfQuota: true});
	expect(read(box('Usage limit reached for pro.') + box('Allow?'), bound)).toEqual({
		kind: 'dialog',
		waitingFor: 'a dialog',
	});
	expect(read(`${box('Allow?')} Thinking (esc to cancel, 3s)\n${prompt}`, bound)).toEqual({kind: 'working'});
	expect(read(box('Allow?') + prompt, bound)).toBeUndefined();
	expect(read(prompt, {run: {}})).toEqual({kind: 'idle'});
});

test.each([
	[' ⠙ Executing Hook: Run the linter on each fi\n', 'working'],
	[' ⠙ Executing Hook: Run the linter on each fi\n? for shortcuts', 'working'],
	['? for shortcutsok: Run the linter on each fi', 'working'],
	['? for shortcuts', 'idle'],
	[' ⠙ fetching packages\n✦ Done.\n                              ? for shortcuts', 'idle'],
])('with %j above the prompt, the screen shows %s', (rows, kind) => {
	const screen = `${rows}\n${'─'.repeat(45)}\n Shift+Tab to accept edits\n >   Type your message or @path/to/file\n`;
	expect(read(screen, {run: {}})).toEqual({kind});
});
