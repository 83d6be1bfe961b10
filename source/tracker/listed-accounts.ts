// Each account has its own list of processes, and asking costs a process. These are the accounts that are worth asking.
import * as z from 'zod/mini';
import {builtInAgents, storedName} from '../agents/registry.js';
import type {Processes} from '../agents/running-process.js';
import {type Account, accountSchema} from '../model/sessions/facts.js';
import type {Session} from '../model/sessions/session.js';
import {isWithin} from '../text/time.js';

export const listedAccountSchema = z.object({
	agent: z.optional(z.string()),
	home: z.string(),
	account: accountSchema,
	/** When a shell of this account last had the list made. */
	wantedAt: z.optional(z.number()),
});

export type ListedAccount = z.infer<typeof listedAccountSchema>;

/** With no `account`, it is this shell's. */
export type Lister = {agent?: string; processes: Processes; home: string; account?: Account; wantedAt?: number};

/** A shell's account stays on the list for this long, so that two screens do not keep replacing each other's list. */
const wantedFor = 5 * 60_000;

/** One lister for each home: this shell's, those that other shells wanted lately, and those of the running sessions. */
export async function loadListers(running: readonly Session[], earlier: readonly ListedAccount[] = []) {
	const listers = new Map<string, Lister>();
	for (const builtIn of builtInAgents) {
		const processes = await builtIn.processes?.();
		if (!processes) continue;
		const agent = storedName(builtIn);
		const wanted = earlier.filter(each => each.agent === agent && isWithin(wantedFor, each.wantedAt ?? 0, Date.now()));
		const used = running.filter(each => each.agent === agent).map(each => ({account: processes.findAccount(each)}));
		const candidates: Partial<ListedAccount>[] = [{wantedAt: Date.now()}, ...wanted, ...used];
		for (const {account, wantedAt} of candidates) {
			const home = processes.findHome(account);
			if (!listers.has(home)) listers.set(home, {agent, processes, home, account, wantedAt});
		}
	}
	return [...listers.values()].sort((one, other) => (one.home < other.home ? -1 : 1));
}

export async function describeLister({processes, account, ...rest}: Lister): Promise<ListedAccount> {
	return {...rest, account: account ?? (await processes.describeShell())};
}
