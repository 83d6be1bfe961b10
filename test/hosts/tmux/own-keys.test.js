import fc from 'fast-check';
import {expect, test} from 'vitest';
import {chooseKeys, nameKeys, spellSequence} from '../../../source/hosts/tmux/keys.js';
import {buildKeymap} from '../../../source/screen/keys/keymap.js';

const tmuxWith = (prefix, ...keys) => ({
	prefix,
	prefix2: 'None',
	'key-table': 'root',
	bindings: keys.map(key => ({table: 'root', key})),
});
const plain = tmuxWith('C-b');

test.each([
	[plain, undefined, {}, 'F12 or ctrl+q q', 'F9 or ctrl+q n'],
	[tmuxWith('C-q'), undefined, {}, 'F12 or ctrl+z q', 'F9 or ctrl+z n'],
	[plain, tmuxWith('C-b', 'C-q', 'F12'), {}, 'F9 or ctrl+z q', 'F8 or ctrl+z n'],
	[plain, undefined, {back: 'Ctrl+G', next: 'alt+n'}, 'F12 or ctrl+g', 'F9 or alt+n'],
	[plain, undefined, {back: 'ctrl+q'}, 'F12 or ctrl+q', 'F9 or ctrl+z n'],
	[plain, undefined, {back: ['ctrl+space b', 'f5'], next: 'F12'}, 'F5 or ctrl+space b', 'F12 or ctrl+q n'],
	[plain, undefined, {back: 'ctrl+b'}, 'F12 or ctrl+q q', 'F9 or ctrl+q n'],
])('case %#: the keys are those of the setting, or the first that are free', (facts, outer, setting, back, next) => {
	const keys = chooseKeys(facts, outer, setting);
	expect([nameKeys(keys.back).long, nameKeys(keys.next).long]).toEqual([back, next]);
});

test("no key is the user's own, and none has two meanings", () => {
	const taken = fc.subarray(['C-q', 'C-z', 'C-g', 'F12', 'F9', 'F8']);
	const given = fc.shuffledSubarray(['ctrl+g', 'ctrl+q n', 'ctrl+z', 'f9', 'f12'], {minLength: 2, maxLength: 2});
	fc.assert(
		fc.property(taken, taken, given, (here, around, [back, next]) => {
			const keys = chooseKeys(tmuxWith('C-b', ...here), tmuxWith('C-a', ...around), {back, next});
			const all = [...keys.back, ...keys.next];
			expect(keys.back.length).toBeGreaterThan(0);
			expect(all.filter(([first]) => [...here, ...around].includes(first))).toEqual([]);
			const names = all.map(each => `${spellSequence(each)} `);
			for (const name of names) expect(names.filter(other => other.startsWith(name))).toEqual([name]);
		}),
		{seed: 12},
	);
});

test('the screen takes the same setting, and keys that could not work in a session are refused', () => {
	expect(buildKeymap({back: 'ctrl+g', fork: 'ctrl+g'}).fork).toEqual(['ctrl+g']);
	for (const back of ['q', 'ctrl+m', 'ctrl+q q q', 'f13', '', 'ctrl+q #', ['ctrl+g', 'ctrl+g b']])
		expect(() => chooseKeys(plain, undefined, {back}), String(back)).toThrow(/the keys setting gives/);
});
