import * as z from 'zod/mini';
import {operation} from '../../operation.js';
import {whenFull} from '../../store/settings.js';
import {writeSetting} from '../../store/settings-writer.js';

const descriptions = {
	handoff: 'A full session hands off to itself, in the same terminal.',
	compact: 'A full session compacts, and Forkline restores your words.',
	nothing: 'A full session compacts, and Forkline restores nothing.',
};

export const switchWhenFull = operation({
	name: 'switchWhenFull',
	summary: 'switch the setting `whenFull` between handoff and compact',
	input: z.object({to: z.optional(z.enum(['handoff', 'compact']))}),
	effect: 'writes',
	offeredTo: ['screen'],
	async run(_, {to}) {
		if (to) await writeSetting('whenFull', to);
		return {setting: whenFull(), isSwitched: to !== undefined};
	},
	question({setting, isSwitched}) {
		if (isSwitched) return undefined;
		const lines = [`Now: ${descriptions[setting]}`, 'This holds for every project on this machine.'];
		return setting === 'handoff'
			? {lines, isAnswered: false, text: 'Let full sessions compact?', yes: 'Compact', agreed: {to: 'compact' as const}}
			: {
					lines,
					isAnswered: false,
					text: 'Have full sessions hand off to themselves?',
					yes: 'Hand off',
					agreed: {to: 'handoff' as const},
				};
	},
	text: ({setting}) => descriptions[setting],
});
