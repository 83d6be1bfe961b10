/** How Forkline reads an agent's dialogs, and answers them through its hook. */
export type Requests = object;
