import {textField} from '../../state/field.js';
import {startReader} from '../../state/reader.js';
import {defineListGroup, onSession} from '../binding.js';

export const readingKeys = defineListGroup('Read and search', [
	{
		name: 'read',
		keys: ['t'],
		help: "Read the session's conversation",
		command: 'read',
		...onSession({
			whyNot: ({agent, agentLacks}) =>
				agentLacks.includes('transcript')
					? `Forkline cannot read the conversation of this ${agent} session`
					: undefined,
			act: ({id, name}) => ({mode: startReader(name, {kind: 'conversation', session: id})}),
		}),
	},
	{
		name: 'find',
		keys: ['/'],
		help: 'Find by name, goal or branch, and in what was said',
		command: 'list --find, search',
		footer: 'find',
		act: (_, {filter, view}) => ({
			mode: {
				kind: 'find',
				field: textField('text', 'Find', 'a name, a goal, a branch, or words that were said', filter.text),
				allProjects: view === 'projects',
			},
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
