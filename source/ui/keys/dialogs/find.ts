import type {Find} from '../../state/reader.js';
import {browse} from '../../state/state.js';
import {defineGroup} from '../binding.js';

export const findDialogKeys = defineGroup<Find>({
	title: 'While finding',
	findTarget: ({mode}) => (mode.kind === 'find' ? mode : undefined),
	bindings: [
		{keys: ['enter'], help: 'Keep the filter, and go back to the list', footer: 'keep', act: () => ({mode: browse})},
		{
			keys: ['escape', 'ctrl+c'],
			help: 'Drop the filter',
			footer: 'clear',
			footerKeys: 'esc',
			act: (_, {filter}) => ({mode: browse, filter: {...filter, text: undefined}}),
		},
		{keys: ['down'], help: 'Select the next row', act: (_, {rows, index}) => ({select: rows[index + 1]?.id})},
		{keys: ['up'], help: 'Select the row before', act: (_, {rows, index}) => ({select: rows[index - 1]?.id})},
	],
});
