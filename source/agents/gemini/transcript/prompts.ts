// Tells what the user typed from what Gemini put in the user's place.
import {findMarkedIds} from '../../../model/messages/envelope.js';
import type {EventData} from '../../transcript.js';
import {joinText, listParts, type Message} from './records.js';

export type UserInput = Extract<EventData, {kind: 'prompt' | 'notice'}>;

const noticeStarts = [
	/^<(session|hook)_context>/,
	/^Here is (the user's editor context as a JSON object|a summary of changes in the user's editor context)/,
	/^- \*\*Workspace Directories:\*\*/,
	/^I ran the following shell command:\n```sh\n/,
	/^System: (Potential loop detected|Please continue)/,
	/^Please continue\.$/,
	/^User has manually exited Plan Mode\./,
];

/** The files that the user named with `@` follow this, in the same message. */
const referencesStart = '\n--- Content from referenced files ---';

const steering = /^User steering update:\n<user_input>\n(.*)\n<\/user_input>\n/s;

const isNotice = (text: string) => noticeStarts.some(start => start.test(text));

const isMessage = (text: string) => text.startsWith('[') && findMarkedIds(text.slice(0, 40)).length > 0;

const notice = (text: string): UserInput => ({kind: 'notice', text, startsTurn: false});

/** Of text that travels with the results of tools, only a hint that was typed during the turn is the user's. */
function decodeHints(texts: string[]): UserInput[] {
	const hints = texts.flatMap(text => steering.exec(text)?.[1] ?? []);
	return hints.map(text => ({kind: 'prompt', text, form: 'mid-turn', withinTurn: true}));
}

/** What a message in the user's place holds: the user's words first, then what was sent along with them. */
export function decodeUserMessage({content, displayContent}: Message): UserInput[] {
	const parts = listParts(content);
	const texts = parts.flatMap(({text}) => text ?? []);
	if (parts.some(part => part.functionResponse)) return decodeHints(texts);

	const notices = texts.filter(isNotice).map(notice);
	const [sent = ''] = texts
		.filter(text => !isNotice(text))
		.join('')
		.split(referencesStart);
	const images = parts.filter(({inlineData}) => inlineData?.mimeType?.startsWith('image/')).length || undefined;
	if (sent.trim() === '' && !images) return notices;
	const typed = joinText(displayContent) || sent;
	const isCommand = typed.startsWith('/') && typed !== sent;
	if (isMessage(sent)) return [{kind: 'notice', text: sent, startsTurn: true}, ...notices];
	// When a hook makes a turn go on, its words are sent, and the turn's own prompt is saved beside them again.
	const [beforeReferences = ''] = typed.split('@');
	if (!isCommand && !sent.trim().startsWith(beforeReferences.trim())) return [notice(sent), ...notices];
	return [{kind: 'prompt', text: typed, form: isCommand ? 'command' : undefined, images}, ...notices];
}

/** What hooks have added to a prompt, or to a tool's result. */
export function listHookContext({content}: Message): string[] {
	const texts = listParts(content).flatMap(
		({text, functionResponse}) => text ?? functionResponse?.response?.output ?? [],
	);
	return texts.flatMap(text => /<hook_context>(.*)<\/hook_context>\s*$/s.exec(text)?.[1] ?? []);
}

/** Gemini's own words in the model's place are saved as a list of parts, with no model named. */
export const isFromModel = ({type, model, content}: Message) =>
	type === 'gemini' && (model !== undefined || typeof content === 'string');

/** The transcript that `--session-file` made this one a copy of. */
export const findImportedFile = ({type, content}: Message) =>
	type === 'info' ? /^Imported session from (.+)$/.exec(joinText(content))?.[1] : undefined;

export const isInterruption = ({type, content}: Message) =>
	type === 'info' && /^(Request cancelled|User cancelled the request)\.$/.test(joinText(content));

/** The words of a hook that kept a prompt from the model, or that ended the turn. */
export function findHookRefusal({type, content}: Message): string | undefined {
	if (type !== 'info' && type !== 'warning') return undefined;
	const said = /^Agent execution (?:stopped|blocked): (.*)$/s.exec(joinText(content))?.[1];
	// Gemini says the same when Forkline's hook hands it a message at a turn's end.
	return said && isMessage(said) ? undefined : said;
}

/** Why a request to the model failed. Other errors, such as that of a mistyped command, end no turn. */
export function findApiError({type, content}: Message): string | undefined {
	const text = joinText(content);
	return type === 'error' && text.startsWith('[API Error: ') ? unwrapApiError(text) : undefined;
}

/** Gemini often shows the API's whole answer, whose message is the part for people. */
export function unwrapApiError(text: string): string {
	const said = /^\[API Error: (.*)\]/s.exec(text)?.[1] ?? text;
	const message = /"message": ?"((?:[^"\\]|\\.)+)"/.exec(said)?.[1];
	return message ? message.replace(/\\+n/g, ' ').replace(/\\(.)/g, '$1') : said;
}
