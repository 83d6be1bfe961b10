import fc from 'fast-check';
import {expect, test} from 'vitest';
import {describePlace, placeComment} from '../../../source/features/review/comment.js';

const file = Array.from({length: 30}, (_, index) => `const value${index + 1} = ${index};`);

const commentOn = (lines, line, length = 1) => ({
	path: 'cart.js',
	line,
	quote: lines.slice(line - 1, line - 1 + length).map(text => `+${text}`),
	above: lines.slice(Math.max(0, line - 4), line - 1),
	below: lines.slice(line - 1 + length, line + 2 + length),
});

test('a comment stays with its code, whatever is added or removed elsewhere', () => {
	const edit = fc.record({
		at: fc.nat(40),
		adds: fc.array(fc.constantFrom('', '}', 'other();'), {maxLength: 5}),
		removes: fc.boolean(),
	});
	fc.assert(
		fc.property(fc.integer({min: 1, max: 30}), fc.array(edit, {maxLength: 8}), (line, edits) => {
			const edited = [...file];
			for (const {at, adds, removes} of edits)
				edited.splice(at, removes && edited[at] !== file[line - 1] ? 1 : 0, ...adds);
			const placed = placeComment(
				commentOn(file, line),
				edited.map(text => `\t${text}\r`),
			);
			expect([edited[placed.line - 1], placed.isOutdated]).toEqual([file[line - 1], undefined]);
		}),
	);
});

test('of lines that are alike, it stays with the one among its neighbours', () => {
	const twice = ['function one() {', 'return null;', '}', 'function two() {', 'return null;', '}'];
	expect(placeComment(commentOn(twice, 2), [...twice.slice(3), ...twice.slice(0, 3)]).line).toBe(5);
});

test('when its code is rewritten, it stays at the place and says so', () => {
	const edited = ['// new', ...file.toSpliced(9, 2, 'rewritten();')];
	expect(describePlace(placeComment(commentOn(file, 10, 2), edited))).toBe('cart.js:11, which has changed since');
	expect(describePlace(placeComment(commentOn(file, 10), []))).toBe('cart.js:10, which has changed since');
});
