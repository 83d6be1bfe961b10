import type {Answer} from '../../model/requests/request.js';
import {parseJson} from '../../system/files.js';
import type {Asked} from '../requests.js';
import {findDialog} from './request-dialog.js';
import {listQuestions, planTool, questionTool, type RequestInput, requestInputSchema} from './request-input.js';
import {describeRequest, writeGist} from './request-parts.js';

export {findOutcome} from './request-calls.js';

/** It ends as Claude Code's own refusal does, which is how a handoff finds the user's words in it. */
function writeDenial(reason: string | undefined): string {
	const denied = 'The user denied this request, so it was not carried out.';
	if (reason) return `${denied} To tell you how to proceed, the user said:\n${reason}`;
	return `${denied} Do not try to reach the same end in another way. Ask the user how to proceed.`;
}

/** Left to itself, Claude Code would go back to the mode from before the plan, which may be one that asks nothing. */
const manualMode = {type: 'setMode', mode: 'default', destination: 'session'};

function decide(input: RequestInput, answer: Answer) {
	if (answer.kind === 'deny') return {behavior: 'deny', message: writeDenial(answer.reason)};
	if (answer.kind === 'choose') {
		const pairs = (listQuestions(input) ?? []).map(({question}, index) => [
			question,
			answer.choices[index]?.join(', '),
		]);
		return {behavior: 'allow', updatedInput: {...input.tool_input, answers: Object.fromEntries(pairs)}};
	}
	if (input.tool_name !== planTool) return {behavior: 'allow'};
	return {behavior: 'allow', updatedInput: input.tool_input, updatedPermissions: [manualMode]};
}

export function decode(text: string): Asked | undefined {
	const input = parseJson(text, requestInputSchema);
	if (!input) return undefined;
	const questions = listQuestions(input);
	// Questions of a shape that is not known are left to Claude Code's own dialog.
	if (input.tool_name === questionTool && !questions) return undefined;
	return {
		tool: input.tool_name,
		gist: writeGist(input),
		questions,
		describe: () => describeRequest(input),
		findDialog: pid => findDialog(input, pid),
		encode: answer =>
			JSON.stringify({hookSpecificOutput: {hookEventName: 'PermissionRequest', decision: decide(input, answer)}}),
	};
}
