import type {Input} from '../../../api/operations.js';
import type {Choices} from '../../../store/choices.js';

/** `remember` has the choices that the form is to open with from now on. */
export type StartingIntent =
	| {type: 'new'; name?: string; prompt?: string; args: string[]; worktree?: string; remember?: Choices}
	| {type: 'fork'; fork: Input<'fork'>; sourceName: string; remember?: Choices}
	| {type: 'send'; to: {id: string; name: string}[]; text: string}
	| {type: 'shell'; session?: string}
	| {type: 'add-project'; path: string};
