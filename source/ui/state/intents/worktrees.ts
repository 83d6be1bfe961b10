export type WorktreeIntent = {type: 'remove-worktree'; path: string; agreed?: boolean};
