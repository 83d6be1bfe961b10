import {expect, test} from 'vitest';
import {SeenIds} from '../../source/system/seen-ids.js';

test('of many ids that differ in little, each is new once and seen after that', () => {
	const ids = Array.from({length: 100_000}, (_, index) => `b2000000-0000-4000-8000-${String(index).padStart(12, '0')}`);
	const seen = new SeenIds();
	expect(new Set(ids.map(id => seen.add(id)))).toEqual(new Set(['new']));
	expect(new Set(ids.map(id => seen.add(id)))).toEqual(new Set(['seen']));
});
