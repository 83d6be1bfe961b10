import type {Input} from '../../../api/operations.js';
import type {Choices} from '../../../store/choices.js';

/** The names of two machines. Null is the one that the screen runs on. */
export type Route = {from: string | null; to: string | null};

/** `remember` has the choices that the form is to open with from now on. */
export type StartingIntent =
	| (Input<'newSession'> & {type: 'new'; machine?: string; remember?: Choices})
	| {type: 'fork'; fork: Input<'fork'>; sourceName: string; route?: Route; remember?: Choices}
	| {type: 'send'; to: {id: string; name: string}[]; text: string}
	| {type: 'shell'; session?: string}
	| {type: 'add-project'; path: string};
