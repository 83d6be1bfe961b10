import {defineGroup} from '../binding.js';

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
