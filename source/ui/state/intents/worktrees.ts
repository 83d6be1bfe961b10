/** The keys that a hint may name, as the user has set them. */
export type HintKeys = {stop: string; resume: string; land: string; removeWorktree: string};

/** What the user has agreed to: the plan with this stamp, carried out in this way. */
export type LandingChoice = {stamp: string; squash: boolean; keep: boolean};

export type WorktreeIntent =
	// `agreed` are the ignored files and folders that were named before the yes.
	| {type: 'remove-worktree'; path: string; keys: HintKeys; agreed?: string[]}
	| {type: 'land-worktree'; path: string; keys: HintKeys; choice?: LandingChoice};
