import {defineListGroup, onSession, unlessProjectHas} from '../../screen/keys/binding.js';
import {textField} from '../../screen/state/field.js';
import {openForm} from '../../screen/state/form.js';
import {isInTouch, whyOutOfTouch, withoutMachine} from '../../screen/state/machines.js';
import {browse} from '../../screen/state/state.js';
import {adviseIfDown} from '../../system/computer.js';
import {describeOutOfReach} from '../../tracker/view-words.js';
import type {SessionView} from '../../tracker/views.js';

export function whyNotResume({agent, agentLacks, status}: SessionView): string | undefined {
	if (status !== 'ended') return 'This session is still running';
	return agentLacks.includes('resume') ? `Forkline cannot resume this ${agent} session` : undefined;
}

export function whyNotAttach(session: SessionView): string | undefined {
	const place = describeOutOfReach(session);
	if (!place) return undefined;
	if (session.computer) return `It runs ${place}. Attach there, or ${adviseIfDown(session.computer)}`;
	return `Forkline cannot show it. Use it ${place}, or exit it there and resume it here`;
}

const openRenameForm = (session: SessionView) =>
	openForm({
		title: `Rename ${session.name}`,
		fields: [textField('name', 'Name', '', withoutMachine(session, session.name))],
		submit: value => ({type: 'rename', session: session.id, name: value('name')}),
	});

export const sessionKeys = defineListGroup('Sessions', [
	{
		name: 'resume',
		keys: ['r'],
		help: 'Resume this ended session',
		command: 'resume',
		...onSession({whyNot: whyNotResume, act: ({id}) => ({intent: {type: 'resume', session: id}})}),
	},
	{
		name: 'resumeAll',
		keys: ['R'],
		help: 'Resume every session that was cut off',
		command: 'resume --all',
		whyNot: unlessProjectHas(
			({sessions}) => sessions.some(each => each.cutOff && isInTouch(each)),
			'No session was cut off',
		),
		act: () => ({intent: {type: 'resume-all'}}),
	},
	{name: 'rename', keys: ['e'], help: 'Rename this session', command: 'rename', ...onSession({act: openRenameForm})},
	{
		name: 'whenFull',
		keys: ['F'],
		help: 'Choose whether full sessions hand off to themselves',
		command: 'config set whenFull',
		act: () => ({intent: {type: 'switchWhenFull'}}),
	},
	{
		name: 'preview',
		keys: ['p'],
		help: "Fill the screen with this session's preview",
		command: 'preview',
		whyNot({session}, {mode}) {
			if (mode.kind === 'preview') return undefined;
			return session ? whyOutOfTouch(session) : 'Select a session first';
		},
		act: (_, {mode}) => ({mode: mode.kind === 'preview' ? browse : {kind: 'preview'}}),
	},
]);
