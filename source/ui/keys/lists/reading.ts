import {textField} from '../../state/field.js';
import {defineListGroup, onSession} from '../binding.js';

export const readingKeys = defineListGroup('Read and search', [
	{
		name: 'find',
		keys: ['/'],
		help: 'Find by name, goal or branch',
		command: 'list --find',
		footer: 'find',
		act: (_, {filter}) => ({
			mode: {kind: 'find', field: textField('text', 'Find', 'a name, a goal or a branch', filter.text)},
		}),
	},
	{
		name: 'diff',
		keys: ['D'],
		help: "Show the session's changes, committed or not",
		command: 'diff --committed',
		...onSession({act: ({id}) => ({intent: {type: 'diff', session: id}})}),
	},
]);
