import {ForklineError, usageError} from '../../errors.js';
import type {ProjectApi} from '../../screen/project/api.js';
import {firstPosition, linesToBlocks} from '../../screen/reader/blocks.js';
import {menuItem, openMenu} from '../../screen/state/dialogs.js';
import {choiceField, multiLineField, unlessBlank} from '../../screen/state/field.js';
import {openForm} from '../../screen/state/form.js';
import type {IntentNamed} from '../../screen/state/intent.js';
import {type MenuItem, type StatePatch, say} from '../../screen/state/state.js';
import type {Terminal} from '../../screen/terminal/terminal.js';
import {editDocument} from '../handoffs/screen.js';
import {describeReceipt, listPreview, type Preview, previewSharing, previewTaking, summarise} from './text.js';

async function listRemotes(api: ProjectApi) {
	const remotes = await api.call('listRemotes', {});
	if (remotes.all.length > 0) return remotes;
	throw new ForklineError('not-found', 'this project has no git remote', 'add one, or run `forkline share --file`');
}

export async function chooseRemote(api: ProjectApi): Promise<StatePatch> {
	const {all} = await listRemotes(api);
	const items = all.map(remote => ({
		label: remote,
		patch: {intent: {type: 'listShared', remote}, ...say(`Asking ${remote}…`)} satisfies StatePatch,
	}));
	return openMenu('Look for shared handoffs on which remote?', [], items);
}

const [stays, goes] = ['stays here', 'goes too'];
const [byModel, byDraft] = ['the model writes it', 'draft it with no model'];
const unchosen = 'choose one with → and ←';

/** A session is forked on the way, so its row has its own handoff only for `unshare`. */
export async function openShareForm(
	api: ProjectApi,
	{source, document}: IntentNamed<'begin-share'>,
): Promise<StatePatch> {
	const {all, named} = await listRemotes(api);
	const [only] = named.length === 1 ? named : [];
	const writers = source?.agentLacks.includes('scribe') || source?.outOfQuota ? [byDraft] : [byModel, byDraft];
	const form = openForm({
		title: `Share ${source ? `a fork of ${source.name}` : document?.task}`,
		note: 'You will see all that would leave before it does.',
		fields: [
			{...choiceField('remote', 'Remote', all), value: only ?? (all.length === 1 ? (all[0] ?? '') : unchosen)},
			choiceField('changes', 'Uncommitted work', [stays, goes]),
			choiceField('conversation', 'Conversation', [stays, goes]),
			...(source ? [multiLineField('goal', 'Goal', 'optional'), choiceField('writer', 'Handoff', writers)] : []),
		],
		submit(value) {
			if (value('remote') === unchosen) throw usageError('no remote is chosen', 'choose one');
			const input = {
				handoff: source?.id ?? document?.id ?? '',
				remote: value('remote'),
				withChanges: value('changes') === goes,
				withConversation: value('conversation') === goes,
				goal: unlessBlank(value('goal')),
				noModel: value('writer') === byDraft,
			};
			return {type: 'send-share', input};
		},
	});
	if (!document?.shared) return form;
	const {id, task, shared} = document;
	const items = [
		{label: source ? 'Share a fork of this session' : 'Share it again', patch: form},
		menuItem(`Take ${task} off ${shared.remote}`, {type: 'unshare', handoff: id}),
	];
	return openMenu(
		`${task} is shared`,
		[`Your teammate runs: forkline open ${shared.id} --remote ${shared.remote}`],
		items,
	);
}

/** The menu has the gist, and starts on the choice to read all of it. */
function askAfterPreview(preview: Preview, choices: MenuItem[]): StatePatch {
	const read: MenuItem = {key: 'v', label: 'Read the document, and all that goes with it', patch: {}};
	const items = [read, ...choices, {key: 'n', label: 'No', patch: {}}];
	const menu = {...openMenu(preview.title, summarise(preview, 2), items), notice: undefined};
	const blocks = linesToBlocks(listPreview(preview));
	read.patch = {mode: {kind: 'reader', title: preview.contents.task, blocks, top: firstPosition, back: menu}};
	return menu;
}

export async function sendShare(
	api: ProjectApi,
	terminal: Terminal,
	intent: IntentNamed<'send-share'>,
): Promise<StatePatch> {
	const {edit, ...input} = intent.input;
	const edited = edit && (await editDocument(api, terminal, {type: 'edit', handoff: input.handoff, open: false}));
	const sharing = await api.call('share', input);
	if (sharing.share) return say(`Shared. Your teammate runs: ${sharing.share.command}`);
	const again = {...input, handoff: sharing.handoff.id, goal: undefined, noModel: undefined};
	const preview = previewSharing(sharing);
	const choices: MenuItem[] = [
		{
			key: 'y',
			label: preview.yes,
			patch: {intent: {...intent, input: {...again, agreed: sharing.stamp}}, ...say('Pushing it…')},
		},
		{key: 'i', ...menuItem('Edit the document first', {...intent, input: {...again, edit: true}})},
	];
	return {...edited, ...askAfterPreview(preview, choices)};
}

export async function takeShare(api: ProjectApi, intent: IntentNamed<'take-share'>): Promise<StatePatch> {
	const taking = await api.call('acceptShare', intent.input);
	if (taking.opened) {
		const {task, receiver} = taking.opened;
		return {view: 'sessions', select: receiver, ...say([`Opened ${task}`, ...describeReceipt(taking)].join('. '))};
	}
	const agents = intent.agents.length > 0 ? intent.agents : [undefined];
	const choices = agents.map(
		(agent, index): MenuItem => ({
			key: index === 0 ? 'y' : undefined,
			label: agents.length > 1 ? `Open it in ${agent}` : 'Open it',
			patch: {intent: {...intent, input: {...intent.input, agent, agreed: taking.stamp}}, ...say('Opening it…')},
		}),
	);
	return askAfterPreview(previewTaking(taking), choices);
}
