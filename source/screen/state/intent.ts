// What a key can ask to have done.

import type {Route} from '../../features/fork/input.js';
import type {Answer} from '../../model/requests/request.js';
import type {Input, OperationName} from '../../operations.js';
import type {Choices} from '../../store/form-choices.js';
import type {HandoffView, SessionView} from '../../tracker/views.js';

type Addressee = {id: string; name: string; takesLines: boolean};

/** `remember` has the choices that the form is to open with from now on. */
type StartingIntent =
	| (Input<'new'> & {type: 'new'; args: string[]; remember?: Choices})
	| {type: 'fork'; fork: Input<'fork'>; sourceName: string; route?: Route; remember?: Choices}
	| {type: 'send'; to: Addressee[]; text: string}
	| {type: 'shell'; session?: string}
	| {type: 'add-project'; path: string};

/** What the user has agreed to: the plan with this stamp, carried out in this way. */
type LandingChoice = {stamp: string; squash: boolean; keep: boolean; deletesBranch?: boolean};

export type WorktreeIntent =
	// `agreed` are the ignored files and folders that were named before the yes.
	| {type: 'remove-worktree'; path: string; agreed?: string[]}
	// `owner` is the session that can be asked to commit. With `commit`, the work is committed first.
	| {
			type: 'land-worktree';
			path: string;
			owner?: Addressee;
			commit?: {message: string; files: string[]};
			choice?: LandingChoice;
	  };

/** `name` is the session's. */
type Named = {session: string; name: string; request: string};

export type RequestIntent = (Named & {type: 'show-request'}) | (Named & {type: 'answer-request'; answer: Answer});

type HandledIntent =
	| StartingIntent
	| ({type: 'diff'} & Input<'readChanges'>)
	| {type: 'sendReview'; session: string}
	| WorktreeIntent
	| RequestIntent
	| {type: 'quit' | 'suspend' | 'archive-consumed' | 'list-prunable' | 'resume-all' | 'choose-remote'}
	/** With no `project`, it is the selected row's. `session` is then selected there. */
	| {type: 'switch-project'; project?: string; session?: string}
	| {type: 'attach' | 'resume'; session: string}
	| {type: 'stop'; session: string; wasEnded?: boolean}
	| {type: 'copy'; text: string; what: string}
	| {type: 'hide'; session: string; hidden: boolean}

	/** Unless the user has `agreed`, a handoff whose verdict is bad is asked about first. */
	| {type: 'open'; handoff: string; again: boolean; agreed?: boolean}
	| {type: 'retry' | 'cancel' | 'restore' | 'copy-first-line'; handoff: string}
	/** With `across`, the document then goes on its way to another machine. */
	| {type: 'draft'; handoff: string; across?: boolean}
	| {type: 'edit'; handoff: string; open: boolean; across?: boolean}
	/** Takes a handoff to another machine. With no `route`, it goes on along the one that it has. */
	| {type: 'carry'; handoff: string; route?: Route; open?: boolean}
	| {type: 'archive'; handoffs: string[]; archived: boolean; unshares?: boolean}
	| {type: 'begin-share'; source?: SessionView; document?: HandoffView}
	| {type: 'send-share'; input: Input<'share'>}
	| {type: 'take-share'; input: Input<'acceptShare'>; agents: string[]}
	| {type: 'prune'; handoffs: string[]}
	| {type: 'withdraw'; message: string};

/** Any other operation needs no code on the screen: its question is asked, and its notice is shown. */
export type OperationIntent = {
	[Name in OperationName]: Name extends HandledIntent['type'] ? never : {type: Name} & Input<Name>;
}[OperationName];

/** Something to be done outside the state. The reducer only names it, and effects/perform.ts does it. */
export type Intent = HandledIntent | OperationIntent;

export type IntentNamed<Type extends Intent['type']> = Extract<Intent, {type: Type}>;
