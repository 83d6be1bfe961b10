import fc from 'fast-check';
import {expect, test} from 'vitest';
import {layOut, withSources} from '../../../source/model/sessions/tree.js';

// A parent may be any node at all: an earlier one, itself, a later one, or one that does not exist.
const forests = fc
	.array(fc.option(fc.nat(45)), {maxLength: 40})
	.map(parents =>
		parents.map((parent, index) => ({id: `n${index}`, parent: parent === null ? undefined : `n${parent}`})),
	);

test('every node is drawn once, below its source, within a fixed width', () => {
	fc.assert(
		fc.property(forests, nodes => {
			const rows = layOut(nodes);
			const order = rows.map(row => row.node.id);
			expect(order.toSorted()).toEqual(nodes.map(node => node.id).toSorted());
			for (const {node, prefix} of rows) {
				const hasSource = nodes.slice(0, nodes.indexOf(node)).some(({id}) => id === node.parent);
				expect(prefix !== '').toBe(hasSource);
				if (hasSource) expect(order.indexOf(node.parent)).toBeLessThan(order.indexOf(node.id));
				expect(prefix.length).toBeLessThanOrEqual(16);
			}
		}),
	);
});

test('what folds hide is counted exactly', () => {
	fc.assert(
		fc.property(forests, fc.array(fc.nat(40)), (nodes, folds) => {
			const rows = layOut(nodes, new Set(folds.map(index => `n${index}`)));
			expect(rows.reduce((sum, row) => sum + 1 + row.folded, 0)).toBe(nodes.length);
		}),
	);
});

test('a chain of ten thousand single forks runs straight down', () => {
	const chain = Array.from({length: 10_000}, (_, index) => ({id: `n${index}`, parent: `n${index - 1}`}));
	expect([...new Set(layOut(chain).map(row => row.prefix))]).toEqual(['', '└─', '  └─', '  ↳ ']);
});

test('a filtered tree keeps the sources of what passes', () => {
	const nodes = [{id: 'a'}, {id: 'b', parent: 'a'}, {id: 'c', parent: 'b'}, {id: 'd', parent: 'a'}];
	expect(withSources(nodes, node => node.id === 'c').map(node => node.id)).toEqual(['a', 'b', 'c']);
});
