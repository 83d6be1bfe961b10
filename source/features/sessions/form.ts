import {basename} from 'node:path';
import {worktreeKey} from '../../screen/keys/form.js';
import {choiceField, multiLineField, textField, unlessBlank} from '../../screen/state/field.js';
import {findChoices, openForm, prefill} from '../../screen/state/form.js';
import {here, listMachines} from '../../screen/state/machines.js';
import {type ScreenState, type StatePatch, selectedRow} from '../../screen/state/state.js';
import {splitWords} from '../../system/shell-words.js';

/** Any other flag may widen what a session is allowed to do, so it holds for one session only. */
const lastingFlags = ['--model', '--effort'];

function keepLastingFlags(args: string[]): string {
	const words = args.flatMap(word => (word.startsWith('--') ? word.split('=') : word));
	const kept = lastingFlags.flatMap(flag => {
		const value = words.includes(flag) ? words[words.lastIndexOf(flag) + 1] : undefined;
		return value && /^\w[\w.:/@[\]-]*$/.test(value) ? [flag, value] : [];
	});
	return kept.join(' ');
}

const folders = {same: 'this folder', own: 'a new worktree'};

export function openNewSessionForm(state: ScreenState): StatePatch {
	const project = selectedRow(state)?.project;
	const {agents} = state.overview;
	const machines = listMachines(state);
	const choices = findChoices(state);
	const lastFlags = keepLastingFlags(choices.flags?.split(' ') ?? []);
	const agentField = prefill(choiceField('agent', 'Agent', agents), choices.newAgent);
	const takesFlags = (agent: string) => agent === '' || agent === agents[0];
	return openForm({
		title: project ? `New session in ${basename(project.root)}` : 'New session',
		fields: [
			multiLineField('prompt', 'Prompt', 'what it is to do, or nothing yet'),
			textField('name', 'Name', 'optional'),
			{
				...prefill(textField('flags', 'Claude flags', 'optional, such as --model opus'), lastFlags),
				appliesIf: value => takesFlags(value('agent')),
			},
			{...textField('model', 'Model', 'optional'), appliesIf: value => !takesFlags(value('agent'))},
			textField('worktree', 'Worktree', 'optional: a branch to work on, in a folder of its own'),
			{...agentField, appliesIf: () => agents.length > 1},
			{...choiceField('machine', 'Machine', [here, ...machines]), appliesIf: () => machines.length > 0},
			{
				...choiceField('folder', 'Works in', Object.values(folders)),
				toggleKey: worktreeKey,
				appliesIf: value => value('worktree').trim() === '',
			},
		],
		filesOf: {},
		submit(value) {
			const model = unlessBlank(value('model'));
			const args = model ? ['--model', model] : splitWords(value('flags'));
			const flags = keepLastingFlags(args);
			const agent = unlessBlank(value('agent'));
			return {
				type: 'new',
				name: unlessBlank(value('name')),
				prompt: unlessBlank(value('prompt')),
				args,
				worktree: unlessBlank(value('worktree')),
				isolated: value('folder') === folders.own || undefined,
				agent,
				machine: machines.find(name => name === value('machine')),
				remember: {
					...(takesFlags(value('agent')) && flags !== lastFlags && {flags}),
					...(agent && agent !== agentField.value && {newAgent: agent}),
				},
			};
		},
	});
}
