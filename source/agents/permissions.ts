import {createHash} from 'node:crypto';
import type {Level, Powers} from '../model/sessions/powers.js';
import type {Session} from '../model/sessions/session.js';
import type {Setup} from './diagnostics.js';

/** The rules of a session's settings and flags, each as a line of text. */
export type Rules = {allowing: string[]; limiting: string[]};

/** How to compare a session of this agent with the agent that asks for it, which may be of another kind. */
export type Permissions = {
	describe(
		setup: Setup,
		mode: string | undefined,
	): {level: Level; mode?: string; flags: string[]; restrictions: string[]};
	listRules(setup: Setup): Rules;
	/** The name of a flag that could give more than the caller has. */
	findFreerFlag(setup: Setup, powers: Powers): string | undefined;
	/** Flags and a mode that are no freer than the caller's, as far as those can see to it. A mode that fits is kept. */
	confine(setup: Setup, mode: string | undefined, powers: Powers): {flags: string[]; mode?: string};
};

/** A rule may hold a secret, and there may be thousands. */
export const digestRule = (rule: string) => createHash('sha256').update(rule).digest('base64url').slice(0, 12);

/** A session's permission mode, and flags that restrict it as its own flags and settings do. */
type Limit = {mode?: string; flags: readonly string[]};

/** A receiver on another machine has that machine's flags and mode, made as strict as its source's where they are not. */
export type Limits = {
	read(source: Session): {mode?: string; flags: string[]};
	/** `limit` comes from another machine, so nothing in it may allow more than `flags` and the settings at `cwd` do. */
	tighten(flags: string[], limit: Limit, cwd: string): {flags: string[]; mode?: string};
};
