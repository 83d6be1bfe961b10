import type {Session} from '../model/sessions/session.js';

/** A session's permission mode, and flags that restrict it as its own flags and settings do. */
export type Limit = {mode?: string; flags: readonly string[]};

/** A receiver on another machine has that machine's flags and mode, made as strict as its source's where they are not. */
export type Limits = {
	read(source: Session): {mode?: string; flags: string[]};
	/** `limit` comes from afar, so nothing in it may allow more than `flags` and the settings at `cwd` do. */
	tighten(flags: string[], limit: Limit, cwd: string): {flags: string[]; mode?: string};
};
