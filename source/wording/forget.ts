import type {ForgetPlan} from '../features/forget/forget.js';
import {count} from '../text/template.js';

export const forgetQuestion = ({session}: ForgetPlan) => `Forget ${session.name || session.id} for good?`;

const listUnder = (heading: string, items: string[]) => [`  ${heading}`, ...items.map(item => `    ${item}`)];

export function forgetLines({handoffs, messages, kept}: ForgetPlan): string[] {
	const paths = handoffs.map(({path}) => path);
	return [
		'This deletes:',
		'  its text in the logs, backups, search index and stored conversations',
		...(messages > 0 ? [`  ${count(messages, 'message')} to or from it`] : []),
		...(paths.length > 0 ? listUnder(`its ${count(paths.length, 'handoff')}`, paths) : []),
		'This does not touch:',
		'  copies on other machines',
		...listUnder("the agent's own transcript", kept.transcripts),
		...listUnder('later handoffs that quote it', kept.documents),
		...(kept.branches.length > 0 ? listUnder('its branches, which start with a copy of it', kept.branches) : []),
	];
}
