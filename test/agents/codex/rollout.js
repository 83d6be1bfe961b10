import {open} from '../../../source/agents/codex/transcript/files.js';

export const listEvents = (path, kind) => [...open(path).events()].filter(event => event.kind === kind);
export const listWords = path =>
	listEvents(path, 'prompt').map(({text, form, takenBack}) =>
		[takenBack && 'taken back', form, text].filter(Boolean).join(': '),
	);
export const listRuns = path =>
	listEvents(path, 'command').flatMap(run => (run.readOutput ? `${run.command}: ${run.outcome} ${run.exitCode}` : []));
