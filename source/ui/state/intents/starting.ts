import type {Input} from '../../../api/operations.js';

export type StartingIntent =
	| {type: 'new'; name?: string; prompt?: string; args: string[]; worktree?: string}
	| {type: 'fork'; fork: Input<'fork'>}
	| {type: 'send'; session: string; text: string};
