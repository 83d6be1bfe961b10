import type {WholeRequest} from '../../features/requests/read.js';
import type {Answer} from '../../model/requests/request.js';
import type {Field} from './field.js';
import type {Notice, ScreenState} from './state.js';

export type RequestDialog = {
	kind: 'request';
	session: string;
	name: string;
	request: WholeRequest;
	/** The answers to the questions before this one. */
	earlier: string[][];
	/** The first row in sight, and how many characters from the start have been on screen. */
	top: number;
	seen: number;
	/** The lines inside the panel at the last frame. */
	panelHeight: number;
	/** The choice under the cursor, and the options that are ticked where several may be chosen. */
	pick?: number;
	ticked: number[];
	/** No key picks anything on a page that is `new`, and Enter takes no pick that has only just `moved`. */
	readiness: 'new' | 'moved' | 'ready';
	/** A reason, or an answer in the user's own words, that is being typed. */
	field?: Field;
};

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

export type Choice = {does: 'allow' | 'choose' | 'write' | 'deny' | 'explain'; label: string};

/** A question's options come first, so an option has the same index here as in its question. */
export function listChoices(dialog: RequestDialog): Choice[] {
	const question = currentQuestion(dialog);
	if (!question) {
		return [
			{does: 'allow', label: 'Allow once'},
			{does: 'deny', label: 'Deny'},
			{does: 'explain', label: 'Deny, and say why'},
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
export type AnswerNotice = Notice & {awaits: {session: string; name: string; request: string; kind: Answer['kind']}};

export const isAnswerNotice = (notice: Notice | undefined): notice is AnswerNotice =>
	notice !== undefined && 'awaits' in notice;
