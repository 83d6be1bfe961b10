import fc from 'fast-check';
import {expect, test} from 'vitest';
import {rowByRow} from '../../.scripts/quick-output.js';
import Output from '../../node_modules/ink/build/output.js';

const place = fc.nat(6);
const piece = fc.constantFrom('a', ' ', '1,', '\n', '修', '\u001b[1mb\u001b[22m', '\u001b[31m');
const transformers = fc.constantFrom([], [(line, index) => `${index}${line}`]);
const operation = fc.oneof(
	{
		weight: 5,
		arbitrary: fc.tuple(fc.constant('write'), place, place, fc.string({unit: piece}), fc.record({transformers})),
	},
	fc.tuple(
		fc.constant('clip'),
		fc
			.tuple(place, place, fc.boolean())
			.map(([y1, more, sideways]) => ({y1, y2: y1 + more, ...(sideways && {x1: 1, x2: 5})})),
	),
	fc.constant(['unclip']),
);

test('frame after frame, drawing row by row gives what Ink gives', () => {
	const Quick = rowByRow(Output);
	fc.assert(
		fc.property(fc.array(operation), fc.constantFrom(8, 20), (operations, width) => {
			const [quick, whole] = [Quick, Output].map(Kind => new Kind({width, height: 6}));
			for (const [method, ...args] of operations) {
				for (const output of [quick, whole]) output[method](...args);
				expect(quick.get()).toEqual(whole.get());
			}
		}),
		{numRuns: 300},
	);
});
