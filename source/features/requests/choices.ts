import {usageError} from '../../errors.js';
import type {Answer, Question} from '../../model/requests/request.js';

const listLabels = ({options}: Question) => options.map(({label}) => label);

const quoteLabels = (questions: readonly Question[]) =>
	[...new Set(questions.flatMap(listLabels))].map(label => `"${label}"`).join(', ');

/** Reads `2=text`, which is for the second question. */
function readNumbered(given: string, questions: readonly Question[]): {index: number; text: string} | undefined {
	const [, number, text] = /^(\d)=(.*)$/s.exec(given) ?? [];
	const index = Number(number) - 1;
	return text !== undefined && questions[index] ? {index, text} : undefined;
}

const sayWhich = (given: string) =>
	usageError(`"${given}" could answer more than one question`, `put its question's number first, as in "1=${given}"`);

function placeLabel(given: string, questions: readonly Question[], choices: string[][]) {
	const offering = [...questions.entries()].filter(([, question]) => listLabels(question).includes(given));
	const [first, second] = offering.filter(([index, {multiSelect}]) => multiSelect || choices[index]?.length === 0);
	if (first?.[1].multiSelect && second) throw sayWhich(given);
	const [index] = first ?? offering[0] ?? [];
	if (index !== undefined) return {index, text: given};

	const numbered = readNumbered(given, questions);
	const asked = numbered ? questions.slice(numbered.index, numbered.index + 1) : questions;
	if (numbered && asked.flatMap(listLabels).includes(numbered.text)) return numbered;
	throw usageError(
		`"${given}" is not one of the options`,
		`choose from ${quoteLabels(asked)}, or give your own words with --other`,
	);
}

function placeOwnWords(given: string, questions: readonly Question[]) {
	const place = questions.length === 1 ? {index: 0, text: given} : readNumbered(given, questions);
	if (!place) throw sayWhich(given);
	return place;
}

/** Sorts labels and the user's own words into a list for each question. A label goes to the first that can take it. */
export function sortChoices(questions: readonly Question[], labels: string[], ownWords: string[]): string[][] {
	const choices = questions.map((): string[] => []);
	const add = ({index, text}: {index: number; text: string}) => choices[index]?.push(text);
	for (const words of ownWords) add(placeOwnWords(words, questions));
	for (const label of labels) add(placeLabel(label, questions, choices));
	return choices.map(chosen => [...new Set(chosen)]);
}

/** Throws unless the answer is of the kind that the request takes, and settles each of its questions. */
export function checkAnswerFits(questions: readonly Question[] | null, answer: Answer): void {
	if (answer.kind === 'deny') return;
	if (!questions) {
		if (answer.kind === 'allow') return;
		throw usageError('this request is not a question', 'answer it with --allow or --deny');
	}
	if (answer.kind === 'allow')
		throw usageError('a question cannot be allowed', `answer it with --choice and one of ${quoteLabels(questions)}`);
	for (const [index, asked] of questions.entries()) {
		const chosen = (answer.choices[index] ?? []).filter(choice => choice.trim());
		const hint = `choose from ${quoteLabels([asked])}`;
		if (chosen.length === 0) throw usageError(`"${asked.question}" has no answer`, hint);
		if (chosen.length > 1 && !asked.multiSelect) throw usageError(`"${asked.question}" takes only one answer`, hint);
	}
}
