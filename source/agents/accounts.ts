import type {Account} from '../model/sessions/facts.js';
import type {Session} from '../model/sessions/session.js';
import type {Environment} from '../system/environment.js';

/** A live process of an agent. */
export type SeenProcess = {
	pid: number;
	cwd: string;
	job?: string;
	/** This code runs in one of its hooks. */
	isCaller: boolean;
	/** The account whose list showed it. */
	listedUnder?: Account;
};

export type Accounts = {
	describe(environment: Environment): Account;
	readAccount(process: SeenProcess): Account;
	/** In a hook: the account with what only the process itself can show. */
	correctByHook(account: Account): Account;
	/** The flags that limit what a process may do. They hold no secret. */
	readRestrictions(process: SeenProcess): string[];
	/** The environment for a process that goes on from this session. Throws if a secret of its account is gone. */
	requireEnvironment(session: Session): Environment;
	/** The program that an environment selects. Throws if it is missing. Without this, the launcher's stands. */
	findProgram?(environment: Environment): string;
};
