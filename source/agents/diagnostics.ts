/** What an agent can say of why it does not work with Forkline on this machine. */
export type Diagnostics = Record<string, unknown>;
