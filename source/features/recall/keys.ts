import {defineGroup} from '../../screen/keys/binding.js';
import {currentFound, findChosen, openMatch, searchKey} from '../../screen/state/find.js';
import {browse, type Find, type ScreenState, type StatePatch} from '../../screen/state/state.js';

const countMatches = (find: Find) => currentFound(find)?.matches.length ?? 0;

/** With no index, the cursor goes back to the tree. */
function choose(find: Find, chosen: number | undefined): StatePatch {
	const found = currentFound(find);
	return found ? {mode: {...find, found: {...found, chosen}}} : {};
}

function moveDown(find: Find, state: ScreenState): StatePatch {
	const chosen = findChosen(find, state);
	if (chosen !== undefined) return choose(find, Math.min(chosen + 1, countMatches(find) - 1));
	const next = state.rows[state.index + 1];
	if (next) return {select: next.id};
	return countMatches(find) > 0 ? choose(find, 0) : {};
}

function moveUp(find: Find, state: ScreenState): StatePatch {
	const chosen = findChosen(find, state);
	if (chosen === undefined) return {select: state.rows[state.index - 1]?.id};
	return choose(find, chosen > 0 ? chosen - 1 : undefined);
}

function accept(find: Find, state: ScreenState): StatePatch {
	const chosen = findChosen(find, state);
	const match = chosen === undefined ? undefined : currentFound(find)?.matches[chosen];
	return match ? openMatch(match, find, state) : {mode: browse};
}

const isInTree = (find: Find, state: ScreenState) => findChosen(find, state) === undefined;

export const findDialogKeys = defineGroup<Find>({
	title: 'While finding',
	findTarget: ({mode}) => (mode.kind === 'find' ? mode : undefined),
	bindings: [
		{
			keys: ['enter'],
			help: 'Open the match, or keep the filter and go back to the list',
			footer: (find, state) => (isInTree(find, state) ? 'keep' : 'read'),
			act: accept,
		},
		{
			keys: ['escape', 'ctrl+c'],
			help: 'Drop the filter',
			footer: 'clear',
			footerKeys: 'esc',
			act: (_, {filter}) => ({mode: browse, filter: {...filter, text: undefined}}),
		},
		{keys: ['down', 'wheeldown'], help: 'Select the next row or match', act: moveDown},
		{keys: ['up', 'wheelup'], help: 'Select the row or match before', act: moveUp},
		{
			keys: ['tab', 'shift+tab'],
			help: 'Go from the names to what was said, or back',
			footer: (find, state) => (isInTree(find, state) ? 'matches' : 'names'),
			whyNot: (find, {rows}) => (countMatches(find) > 0 && rows.length > 0 ? undefined : 'There is only one list'),
			act: (find, state) => choose(find, isInTree(find, state) ? 0 : undefined),
		},
		{
			keys: ['ctrl+p'],
			help: 'Search what was said in all projects, or only in this one',
			footer(find) {
				if (searchKey(find) === undefined) return '';
				return find.allProjects ? 'this project' : 'all projects';
			},
			act: find => ({mode: {...find, allProjects: !find.allProjects}}),
		},
	],
});
