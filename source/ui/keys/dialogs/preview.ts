import {browse} from '../../state/state.js';
import {defineGroup} from '../binding.js';

export const previewKeys = defineGroup({
	title: 'In the full-screen preview',
	findTarget: ({mode}) => (mode.kind === 'preview' ? mode : undefined),
	bindings: [
		{
			keys: ['escape', 'ctrl+c', 'q'],
			help: "Go back; the list's other keys work here too",
			footer: 'back',
			footerKeys: 'esc',
			act: () => ({mode: browse}),
		},
	],
});
