import {browse, type Menu, type MenuItem, type StatePatch} from '../state/state.js';
import {defineGroup} from './binding.js';

function moveCursor(menu: Menu, step: number): StatePatch {
	const {length} = menu.items;
	return {mode: {...menu, index: (menu.index + step + length) % length}};
}

const closeWith = ({back = browse}: Menu, item?: MenuItem): StatePatch => ({mode: back, ...item?.patch});

const findItem = ({items}: Menu, key: string) => items.find(item => item.key === key);

export const menuKeys = defineGroup<Menu>({
	title: 'In a menu',
	findTarget: ({mode}) => (mode.kind === 'menu' ? mode : undefined),
	bindings: [
		{
			keys: ['j', 'down', 'tab'],
			help: 'Move down',
			footer: 'move',
			footerKeys: 'j k',
			act: menu => moveCursor(menu, 1),
		},
		{keys: ['k', 'up', 'shift+tab'], help: 'Move up', act: menu => moveCursor(menu, -1)},
		{keys: ['enter'], help: 'Choose the item', footer: 'choose', act: menu => closeWith(menu, menu.items[menu.index])},
		{keys: ['escape', 'ctrl+c'], help: 'Go back', footer: 'back', footerKeys: 'esc', act: menu => closeWith(menu)},
		{keys: ['q'], help: 'Go back, unless an item has this key', act: menu => closeWith(menu, findItem(menu, 'q'))},
	],
	onOtherKey(menu, {name}) {
		const item = findItem(menu, name);
		return item ? closeWith(menu, item) : {};
	},
});

export const previewKeys = defineGroup({
	title: 'In the full-screen preview',
	findTarget: ({mode}) => (mode.kind === 'preview' ? mode : undefined),
	bindings: [
		{
			keys: ['escape', 'ctrl+c', 'q'],
			help: "Go back; the list's other keys work here too",
			footer: 'back',
			footerKeys: 'esc',
			act: () => ({mode: browse}),
		},
	],
});

/** Any other key was meant for what is about to open, so it does nothing here. */
export const reachingKeys = defineGroup({
	title: 'While waiting for another machine',
	findTarget: ({mode}) => (mode.kind === 'reaching' ? mode : undefined),
	bindings: [
		{
			keys: ['escape', 'ctrl+c'],
			help: 'Give up the attach, the shell or the editor',
			footer: 'give up',
			footerKeys: 'esc',
			act: ({from}) => ({mode: from, notice: undefined}),
		},
	],
});
