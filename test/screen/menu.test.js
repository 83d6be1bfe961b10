import {expect, test} from 'vitest';
import {applyPatch} from '../../source/screen/reduce.js';
import {openMenu} from '../../source/screen/state/dialogs.js';
import {drawFrame, stateWith, typed} from '../support/reducer.jsx';

test('a menu that is taller than the screen scrolls to its cursor', () => {
	const labels = Array.from({length: 60}, (_, index) => `item ${index}`);
	const items = labels.map(label => ({label, patch: {}}));
	const {state} = applyPatch(stateWith({sessions: []}), openMenu('Choose', [], items));
	const shownAfter = keys => drawFrame(typed(state, keys).state).match(/(❯ )?item \d+/g);
	const height = shownAfter('j').length;
	expect(height).toBeLessThan(50);
	expect(shownAfter('j')).toEqual(labels.with(1, '❯ item 1').slice(0, height));
	expect(shownAfter('j'.repeat(height))).toEqual([...labels.slice(1, height), `❯ item ${height}`]);
	expect(shownAfter('k')).toEqual([...labels.slice(-height, -1), '❯ item 59']);
});
