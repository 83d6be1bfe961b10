// What the user said in a dialog, which is saved as a tool's result: a refusal, answers, or the approval of a plan.
import type {Happening, PromptForm} from '../transcript.js';
import {type Block, joinText, type Message} from './transcript-entry.js';
import {dropTrailingReminders} from './transcript-speech.js';

const planTools = new Set(['ExitPlanMode', 'exit_plan_mode']);
const questionTool = 'AskUserQuestion';

function say(form: PromptForm, text: string | undefined, about?: string): Happening[] {
	return text?.trim() ? [{kind: 'prompt', text, form, about, withinTurn: true}] : [];
}

const sayAnswer = (question: string, choice?: string, notes?: string) =>
	say('answer', [choice, notes].filter(Boolean).join('\n'), question);

function describeCall({name = '', input = {}}: Block): string {
	if (planTools.has(name)) return 'a plan';
	const subject =
		input.command ?? input.file_path ?? input.notebook_path ?? input.url ?? input.questions?.[0]?.question;
	return subject ? `${name}: ${subject}` : name;
}

const beforeRefusalWords =
	/^(?:Error: )?(?:The user|Permission)[^\n]{0,400}?(?:[Tt]he user said|reason for the rejection):[ \n]*/;
const afterRefusalWords = "\n\nNote: The user's next message may contain";

/** Claude Code writes these in the user's name when questions are left, followed by the answers given so far. */
const questionsLeft = /^The user (wants to clarify these questions|has indicated they have provided enough answers)/;
const listedAnswer = /^(.*?)"\n +(?:Answer: (.*?)|\(No answer provided\))(?:\n +User notes: (.*))?$/s;

function decodeListedAnswers(list: string): Happening[] {
	const [, ...items] = list.trimEnd().split('\n- "');
	return items.flatMap(item => {
		const [, question = '', choice, notes] = listedAnswer.exec(item) ?? [];
		return sayAnswer(question, choice, notes);
	});
}

function findRefusalWords(result: string): string | undefined {
	const start = beforeRefusalWords.exec(result)?.[0].length;
	if (start === undefined) return undefined;
	return dropTrailingReminders(result.slice(start)).split(afterRefusalWords)[0];
}

function decodeRefusal(call: Block | undefined, result: string, {userFeedback}: Message): Happening[] {
	const words = userFeedback || findRefusalWords(result);
	if (words && questionsLeft.test(words)) return decodeListedAnswers(words);
	return say('refusal', words, call && describeCall(call));
}

const answersStart = /^(?:User has answered your questions|Your questions have been answered|The user answered):\s*"/;
const answersEnd = /\. (?:You can now continue with|Read the answers carefully)[^"]*$/;
const nextQuestion = /, "(?=(?:(?!, ").){1,2000}?"=["(])/;
const writtenAnswer = /^(.*?)"=(?:"(.*?)"|\(no option selected\))(?: selected \w+:.*?)??(?: (?:user )?notes: (.*))?$/s;

/** Splits `Which?"="This", "Why?"="That"` before each question. Quotes are not escaped, so known questions help. */
function splitPairs(pairs: string, questions: string[]): string[] {
	const starts = questions.map(question => pairs.indexOf(`, "${question}"=`)).filter(start => start >= 0);
	if (questions.length === 0) return pairs.split(nextQuestion);
	const ends = [...starts.sort((one, other) => one - other), pairs.length];
	let from = 0;
	return ends.map(end => {
		const pair = pairs.slice(from, end);
		from = end + ', "'.length;
		return pair;
	});
}

/** Older releases, and subagents, save the answers only as the sentence that the model was told. */
function decodeWrittenAnswers(call: Block | undefined, result: string): Happening[] {
	const pairs = dropTrailingReminders(result).replace(answersStart, '').replace(answersEnd, '');
	const questions = call?.input?.questions?.map(({question}) => question) ?? [];
	return splitPairs(pairs, questions).flatMap(pair => {
		const [, question, choice, notes] = writtenAnswer.exec(pair) ?? [];
		return question ? sayAnswer(question, choice, notes) : say('answer', pair);
	});
}

function decodeAnswers(call: Block | undefined, result: string, {toolUseResult = {}}: Message): Happening[] {
	const {answers = {}, annotations = {}, response} = toolUseResult;
	const saved = Object.keys({...answers, ...annotations}).flatMap(question => {
		const choice = [answers[question] ?? []].flat().join(', ');
		return sayAnswer(question, choice === '(notes only)' ? '' : choice, annotations[question]?.notes);
	});
	saved.push(...say('answer', response, call?.input?.questions?.[0]?.question));
	return saved.length === 0 && answersStart.test(result) ? decodeWrittenAnswers(call, result) : saved;
}

const approvalStart = /^User has approved (your|the) plan/;
const planHeading = /\n## Approved Plan[^\n]*\n/;

/** The user may edit a plan before approving it, so the result's plan outranks the one that was proposed. */
function decodePlan(call: Block | undefined, result: string, {toolUseResult = {}, isSidechain}: Message): Happening[] {
	if (isSidechain || toolUseResult.awaitingLeaderApproval) return [];
	const heading = planHeading.exec(result);
	const written = heading ? dropTrailingReminders(result.slice(heading.index + heading[0].length)) : undefined;
	return say('plan', toolUseResult.plan || written || call?.input?.plan);
}

/** The user's words in a tool's result. The call is unknown if it lies before the part of the file that is read. */
export function decodeDialog(call: Block | undefined, block: Block, entry: Message): Happening[] {
	const result = joinText(block.content);
	if (block.is_error) return decodeRefusal(call, result, entry);
	if (call ? call.name === questionTool : answersStart.test(result)) return decodeAnswers(call, result, entry);
	if (call ? planTools.has(call.name ?? '') : approvalStart.test(result)) return decodePlan(call, result, entry);
	return [];
}
