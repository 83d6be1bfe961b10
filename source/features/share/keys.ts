import type {OfferView} from '../../model/handoffs/offers.js';
import {defineListGroup, type Selection} from '../../screen/keys/binding.js';
import type {ScreenState, StatePatch} from '../../screen/state/state.js';

function whyNotShare({session, handoff}: Selection): string | undefined {
	const item = session ?? handoff;
	if (!item) return 'Select a session or a handoff first';
	if (item.machine) return `Share it on ${item.machine}, or bring its work here first`;
	return session || handoff?.documentExists ? undefined : 'This handoff has no document to share';
}

export const inspectOffer = ({id, remote}: OfferView, {overview}: ScreenState): StatePatch => ({
	intent: {type: 'take-share', input: {target: id, remote}, agents: overview.installedAgents},
	notice: {text: `Fetching it from ${remote}…`},
});

export const shareKeys = defineListGroup('Share', [
	{
		name: 'share',
		keys: ['H'],
		help: 'Share this handoff, or a fork of this session, through a git remote',
		command: 'share, unshare',
		whyNot: whyNotShare,
		act: ({session, handoff}) => ({intent: {type: 'begin-share', source: session, document: handoff}}),
	},
	{
		name: 'lookForShares',
		keys: ['U'],
		help: 'Look for shared handoffs on a git remote, now and from now on',
		command: 'handoffs --remote',
		act: () => ({intent: {type: 'choose-remote'}}),
	},
]);
