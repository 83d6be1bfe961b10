import type {Account, Address, Conversation} from '../model/sessions/facts.js';

/** What decides which settings a session has: its folder, its flags and its account. */
export type Setup = {cwd: string; args: readonly string[]; account?: Account};

/** Receipts and messages need `hooks`. `tools` are Forkline's MCP tools. `reading` is opening a handoff unasked. */
export type Ability = 'hooks' | 'listing' | 'background' | 'tools' | 'reading';

/** A setting of the user's, or of their company's, that takes something away from Forkline. */
export type Restriction = {
	setting: string;
	/** A sentence that names the setting, where it is set, and what it does. */
	cause: string;
	hint: string;
	takes: readonly Ability[];
};

/** How to tell why a session of an agent does not work in full. */
export type Diagnostics = {
	/** Only those that can be read on this machine. */
	listRestrictions(setup: Setup): Restriction[];
	/** Why a session lacks an ability, if a setting is the cause. */
	explainLack(ability: Ability, setup: Setup): Restriction | undefined;
	/** The agent's own words, if its own host has given up on starting a session. */
	readHostFailure(address: Address): string | undefined;
	/** What a session that is starting asks of the user, if its screen shows a dialog. */
	findStartDialog(screen: string): string | undefined;
	/** What to do, if the agent itself says that a session in this folder would not be signed in. */
	explainSignedOut?(cwd: string | undefined): Promise<{cause: string; hint: string} | undefined>;
	/** This version is known not to tell its hooks the size of the context window. */
	hidesWindow(version: string): boolean;
	/** Removes what the agent keeps of a throw-away session that has ended. */
	discard(conversations: readonly Conversation[], address: Address | undefined): Promise<void>;
};
