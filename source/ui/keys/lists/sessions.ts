import type {SessionView} from '../../../tracker/views.js';
import {textField} from '../../state/field.js';
import {openForm} from '../../state/form.js';
import {browse} from '../../state/state.js';
import {defineListGroup, onSession, unlessProjectHas} from '../binding.js';

export function whyNotResume({agent, agentLacks, status}: SessionView): string | undefined {
	if (status !== 'ended') return 'This session is still running';
	return agentLacks.includes('resume') ? `Forkline cannot resume the agent "${agent}"` : undefined;
}

const openRenameForm = ({id, name}: SessionView) =>
	openForm({
		title: `Rename ${name}`,
		fields: [textField('name', 'Name', '', name)],
		submit: value => ({type: 'rename', session: id, name: value('name')}),
	});

export const sessionKeys = defineListGroup('Sessions', [
	{
		name: 'resume',
		keys: ['r'],
		help: 'Resume the ended session',
		command: 'resume',
		...onSession({whyNot: whyNotResume, act: ({id}) => ({intent: {type: 'resume', session: id}})}),
	},
	{
		name: 'resumeAll',
		keys: ['R'],
		help: 'Resume every session that was cut off',
		command: 'resume --all',
		whyNot: unlessProjectHas(({sessions}) => sessions.some(({cutOff}) => cutOff), 'No session was cut off'),
		act: () => ({intent: {type: 'resume-all'}}),
	},
	{name: 'rename', keys: ['e'], help: 'Rename the session', command: 'rename', ...onSession({act: openRenameForm})},
	{
		name: 'preview',
		keys: ['p'],
		help: "Fill the screen with the session's preview",
		command: 'preview',
		whyNot: ({session}, {mode}) => (session || mode.kind === 'preview' ? undefined : 'Select a session first'),
		act: (_, {mode}) => ({mode: mode.kind === 'preview' ? browse : {kind: 'preview'}}),
	},
]);
