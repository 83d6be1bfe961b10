import {describeOutcome} from '../../features/requests/text.js';
import type {AnswerState} from '../../model/requests/answer-log.js';
import type {Answer} from '../../model/requests/request.js';
import type {Notice, RequestDialog, ScreenState} from './state.js';

type Kept = Pick<RequestDialog, 'session' | 'name' | 'request'>;

/** The page of the request, or of the question after the `earlier` ones. Nothing on it is picked. */
export const openPage = ({session, name, request}: Kept, earlier: string[][] = []): RequestDialog => ({
	kind: 'request',
	session,
	name,
	request,
	earlier,
	top: 0,
	seen: 0,
	panelHeight: 0,
	ticked: [],
	readiness: 'new',
});

export const currentQuestion = ({request, earlier}: RequestDialog) => request.questions?.[earlier.length];

type Choice = {does: 'allow' | 'choose' | 'write' | 'deny' | 'explain'; label: string; lasting?: number};

/** A question's options come first, so an option has the same index here as in its question. */
export function listChoices(dialog: RequestDialog): Choice[] {
	const question = currentQuestion(dialog);
	if (!question) {
		return [
			{does: 'allow', label: 'Allow once'},
			{does: 'deny', label: 'Deny'},
			{does: 'explain', label: 'Deny, and say why'},
			...dialog.request.lasting.map(
				(words, lasting): Choice => ({does: 'allow', label: `Allow, and ${words}`, lasting}),
			),
		];
	}
	return [
		...question.options.map(({label}): Choice => ({does: 'choose', label})),
		{does: 'write', label: 'Answer in your own words'},
		{does: 'explain', label: 'Decline to answer'},
	];
}

export const pickedChoice = (dialog: RequestDialog) =>
	dialog.pick === undefined ? undefined : listChoices(dialog)[dialog.pick];

export const isDenial = ({does}: Choice) => does === 'deny' || does === 'explain';

/** It was settled or withdrawn, or another has taken its place. */
export const isRequestGone = ({session, request}: RequestDialog, {overview}: ScreenState) =>
	overview.sessions.find(({id}) => id === session)?.request?.id !== request.id;

/** The notice of an answer that its conversation has yet to show. */
export type AnswerNotice = Notice & {awaits: {session: string; name: string; request: string; answer: Answer}};

export const isAnswerNotice = (notice: Notice | undefined): notice is AnswerNotice =>
	notice !== undefined && 'awaits' in notice;

export function noticeOutcome(awaits: AnswerNotice['awaits'], state: AnswerState): Notice | AnswerNotice {
	const text = describeOutcome(awaits.name, awaits.answer, state);
	return state === 'answered' || state === 'late' ? {text, failed: state === 'late'} : {text, awaits};
}
