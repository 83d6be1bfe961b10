import fc from 'fast-check';
import {expect, test} from 'vitest';
import {fitWants} from '../../../source/hosts/tmux/status-line.js';
import {wants} from '../../../source/model/sessions/attention.js';
import {textWidth} from '../../../source/text/width.js';

test('the names fit beside the two keys in 80 columns, and each session is named or counted', () => {
	const name = fc.string({unit: fc.constantFrom('a', '修', '-'), minLength: 1, maxLength: 60, size: 'max'});
	const queue = fc.array(fc.record({name, want: fc.constantFrom(...wants)}), {minLength: 1, maxLength: 30});
	fc.assert(
		fc.property(queue, wanting => {
			const texts = fitWants(wanting);
			expect(textWidth(`${texts.join('')} Next: ctrl+q n  Leave: ctrl+q q `)).toBeLessThanOrEqual(80);
			expect(texts.length + Number(/\+(\d+)$/.exec(texts.at(-1))?.[1] ?? 0)).toBe(wanting.length);
			expect(texts[0]).toContain(wanting[0].want);
		}),
		{seed: 12},
	);
});
