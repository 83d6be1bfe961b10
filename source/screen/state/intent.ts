// What a key can ask to have done.
import type {Input} from '../../api/operations.js';
import type {Answer} from '../../model/requests/request.js';
import type {Choices} from '../../store/form-choices.js';

/** The names of two machines. Null is the one that the screen runs on. */
export type Route = {from: string | null; to: string | null};

/** `remember` has the choices that the form is to open with from now on. */
type StartingIntent =
	| (Input<'newSession'> & {type: 'new'; machine?: string; remember?: Choices})
	| {type: 'fork'; fork: Input<'fork'>; sourceName: string; route?: Route; remember?: Choices}
	| {type: 'send'; to: {id: string; name: string}[]; text: string}
	| {type: 'shell'; session?: string}
	| {type: 'add-project'; path: string};

/** The keys that a hint may name, as the user has set them. */
export type HintKeys = {stop: string; resume: string; land: string; removeWorktree: string};

/** What the user has agreed to: the plan with this stamp, carried out in this way. */
type LandingChoice = {stamp: string; squash: boolean; keep: boolean};

export type WorktreeIntent =
	// `agreed` are the ignored files and folders that were named before the yes.
	| {type: 'remove-worktree'; path: string; keys: HintKeys; agreed?: string[]}
	| {type: 'land-worktree'; path: string; keys: HintKeys; choice?: LandingChoice};

/** `name` is the session's. */
type Named = {session: string; name: string; request: string};

export type RequestIntent = (Named & {type: 'show-request'}) | (Named & {type: 'answer-request'; answer: Answer});

/** Something to be done outside the state. The reducer only names it, and effects/perform.ts does it. */
export type Intent =
	| StartingIntent
	| {type: 'diff'; session: string}
	| WorktreeIntent
	| RequestIntent
	| {type: 'quit' | 'suspend' | 'archive-consumed' | 'list-prunable' | 'resume-all'}
	/** With no `project`, it is the selected row's. `session` is then selected there. */
	| {type: 'switch-project'; project?: string; session?: string}
	| {type: 'attach' | 'resume'; session: string}
	| {type: 'stop'; session: string; wasEnded?: boolean}
	| {type: 'copy'; text: string; what: string}
	| {type: 'rename'; session: string; name: string}
	| {type: 'hide'; session: string; hidden: boolean}
	/** Once the user has agreed, it has the `handoffs` that were listed. */
	| {type: 'forget'; session: string; handoffs?: string[]}

	/** Unless the user has `agreed`, a handoff whose verdict is bad is asked about first. */
	| {type: 'open'; handoff: string; again: boolean; agreed?: boolean}
	| {type: 'retry' | 'cancel' | 'restore' | 'copy-first-line'; handoff: string}
	/** With `across`, the document then goes on its way to another machine. */
	| {type: 'draft'; handoff: string; across?: boolean}
	| {type: 'edit'; handoff: string; open: boolean; across?: boolean}
	/** Takes a handoff to another machine. With no `route`, it goes on along the one that it has. */
	| {type: 'carry'; handoff: string; route?: Route; open?: boolean}
	| {type: 'archive'; handoffs: string[]; archived: boolean}
	| {type: 'prune'; handoffs: string[]}
	| {type: 'withdraw'; message: string};

export type IntentNamed<Type extends Intent['type']> = Extract<Intent, {type: Type}>;
