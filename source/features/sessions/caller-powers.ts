// A session that an agent starts is never freer than that agent.
import {realpathSync} from 'node:fs';
import {readLiveEnvironment} from '../../agents/accounts.js';
import type {Agent} from '../../agents/agent.js';
import type {Setup} from '../../agents/diagnostics.js';
import {digestRule, type Permissions} from '../../agents/permissions.js';
import {getAgent} from '../../agents/registry.js';
import {ForklineError} from '../../errors.js';
import {type Fact, readJournal} from '../../model/journal.js';
import {holdTo, type Powers, readPowers} from '../../model/sessions/powers.js';
import type {Session} from '../../model/sessions/session.js';
import {maskFlags, revealFlags} from '../../store/hidden-flags.js';
import {openProject, type Project} from '../../store/project.js';
import {type Environment, launchEnvironment, readProcessEnvironment} from '../../system/environment.js';
import {attempt} from '../../system/files.js';
import {settingsHome, stateHome, useHomes} from '../../system/home.js';
import {isOfTheTerminal} from '../../system/terminal-environment.js';
import {refresh} from '../../tracker/refresh.js';
import {isUser, type Who, whoIsCalling} from '../../tracker/who-is-calling.js';
import {findAccountHolder} from './account.js';
import {readCurrentMode} from './current-state.js';

/** An agent that runs from a command line of the user's has none that Forkline knows. */
const loadPermissions = async (agent: Agent) => (await agent.launcher()).permissions?.();

async function describePowers(caller: string, agent?: Agent, setup?: Setup, mode?: string): Promise<Powers> {
	const permissions = agent && (await loadPermissions(agent));
	if (!permissions || !setup) return {caller, level: 'asks', flags: [], restrictions: [], allowing: [], limiting: []};
	const {allowing, limiting} = permissions.listRules(setup);
	const rules = {allowing: allowing.map(digestRule), limiting: limiting.map(digestRule)};
	return {caller, agent: agent.name, ...permissions.describe(setup, mode), ...rules};
}

/** From now on, this process and its workers start nothing that is freer than the session is now. */
export async function holdToSession(project: Project, id: string): Promise<void> {
	const {name, agent, cwd, args, account, settings} = await readCurrentMode(project, id);
	const setup = {cwd, args: revealFlags(args), account};
	holdTo(await describePowers(`"${name}"`, getAgent(agent), setup, settings?.permissionMode));
}

/** These stay the command's: they say where it runs and shows things, and allow nothing. */
const isCommands = (name: string) => isOfTheTerminal(name) || name === 'FORKLINE_HOST' || name === 'FORKLINE_DEBUG';

function replaceEnvironment(environment: Environment): void {
	const state = stateHome();
	for (const name of Object.keys(launchEnvironment())) if (!isCommands(name)) delete process.env[name];
	for (const [name, value] of Object.entries(environment)) if (!isCommands(name)) process.env[name] = value;
	useHomes(state, settingsHome());
}

/** Whatever the command has set, such as another PATH or config folder, gives way to what its session was started with. */
async function adoptEnvironment(session: Session): Promise<void> {
	const accounts = await getAgent(session.agent).accounts?.();
	const signIn = () => attempt(() => accounts?.requireEnvironment(session));
	// A background process shows its supervisor's variables, and only the command has those of its account.
	const ofAccount = Object.keys({...session.account?.variables, ...session.account?.secrets});
	const signedIn = Object.entries(signIn() ?? {}).filter(([name]) => ofAccount.includes(name));
	replaceEnvironment({...(readLiveEnvironment(session.run) ?? launchEnvironment()), ...Object.fromEntries(signedIn)});
	replaceEnvironment(signIn() ?? launchEnvironment());
}

/** Of an agent that is no session here, only the process is known. With no process, all that it may do is ask. */
async function holdToUnknownCaller({kind, agent: name, pid}: Who): Promise<void> {
	const caller = kind === 'detached' ? 'this detached process, which an agent may have started,' : 'the calling agent';
	const environment = name && pid ? readProcessEnvironment(pid) : undefined;
	// Under another HOME it runs a test suite, say, whose sessions must not get the agent's own account.
	if (!pid || !environment || environment.HOME !== process.env.HOME) return holdTo(await describePowers(caller));
	replaceEnvironment(environment);
	const [agent, cwd] = [getAgent(name), process.cwd()];
	const args = (await agent.accounts?.())?.readRestrictions({pid, cwd, isCaller: false}) ?? [];
	holdTo(await describePowers(caller, agent, {cwd, args}));
}

/** For a command that may start a session. It does nothing if the user is calling. */
export async function holdToCaller(): Promise<void> {
	let who = whoIsCalling();
	if (isUser(who)) return;
	if (who.pid && !who.session) {
		// A session that was started elsewhere is known once the agents have been asked for theirs.
		const project = attempt(() => openProject());
		if (project) await refresh(project, {force: true});
		who = whoIsCalling();
	}
	if (!who.session || !who.project) return holdToUnknownCaller(who);
	await adoptEnvironment(who.session);
	await holdToSession(who.project, who.session.id);
}

const tooFree = ({caller}: Powers, cause: string, hint = 'ask the user to run this') =>
	new ForklineError('too-free', `${caller} may start no session that is freer than itself, and ${cause}`, hint);

type Start = Setup & {mode?: string};

/** Nothing, if the user is calling, or the caller may do anything. */
async function findComparison(agent: Agent): Promise<{powers: Powers; permissions: Permissions} | undefined> {
	const powers = readPowers();
	if (!powers || (powers.level === 'all' && powers.limiting.length === 0)) return undefined;
	const permissions = await loadPermissions(agent);
	if (permissions) return {powers, permissions};
	throw tooFree(powers, `Forkline cannot tell what the command line of ${agent.name} allows`);
}

function checkRules(agent: Agent, permissions: Permissions, setup: Setup, powers: Powers): void {
	const {allowing, limiting} = permissions.listRules(setup);
	const kept = limiting.map(digestRule);
	if (!powers.limiting.every(rule => kept.includes(rule)))
		throw tooFree(powers, `this ${agent.title} session would lack rules or flags that limit the caller`);
	if (powers.level !== 'all' && !allowing.every(rule => powers.allowing.includes(digestRule(rule))))
		throw tooFree(powers, `the rules of this ${agent.title} session would allow what the caller's do not`);
}

/** The flags and mode of a new session. What it would inherit, and the caller does not have, is left out. */
export async function confineStart(agent: Agent, start: Start): Promise<{flags: string[]; mode?: string}> {
	const comparison = await findComparison(agent);
	if (!comparison) return {flags: [...start.args], mode: start.mode};
	const {powers, permissions} = comparison;
	const confined = permissions.confine({...start, args: revealFlags(start.args)}, start.mode, powers);
	checkRules(agent, permissions, {...start, args: confined.flags}, powers);
	return confined;
}

function checkFlagsAndMode(permissions: Permissions, start: Start, powers: Powers): string | undefined {
	const flag = permissions.findFreerFlag(start, powers);
	if (flag)
		throw tooFree(powers, `the caller does not have that ${maskFlags([flag])[0]}`, 'leave it out, or ask the user');
	const {mode} = permissions.confine(start, start.mode, powers);
	if (start.mode === undefined || mode === start.mode) return mode;
	throw tooFree(powers, `the caller's permission mode is stricter than "${start.mode}"`);
}

/** Throws if the flags that were given are not the agent's, or ask for more than the caller has. Nothing is made yet. */
export async function checkGivenFlags(agent: Agent, args: readonly string[], cwd: string): Promise<void> {
	const launcher = await agent.launcher();
	launcher.chooseFlags([], args);
	const comparison = await findComparison(agent);
	if (!comparison) return;
	const start = {cwd, args, mode: launcher.readFlagSettings(args).permissionMode};
	checkFlagsAndMode(comparison.permissions, start, comparison.powers);
	await confineStart(agent, start);
}

/** The account holder's own `claude` may be a wrapper that adds flags. */
export async function checkProgram(agent: Agent, holder: Session): Promise<void> {
	const accounts = await agent.accounts?.();
	const findProgram = accounts?.findProgram;
	const comparison = findProgram && (await findComparison(agent));
	if (!comparison) return;
	const environments = [accounts.requireEnvironment(holder), launchEnvironment()];
	const [theirs, own] = environments.map(environment => realpathSync(findProgram(environment)));
	if (theirs !== own) throw tooFree(comparison.powers, `"${holder.name}" runs another program, ${theirs}`);
}

/** A session that exists keeps its flags and mode, so it is refused if it is freer. Returns the fact of a mode that it lacked. */
export async function checkRestart(project: Project, session: Session): Promise<Fact[]> {
	const agent = getAgent(session.agent);
	const comparison = await findComparison(agent);
	if (!comparison) return [];
	const {powers, permissions} = comparison;
	const account = findAccountHolder(readJournal(project), session)?.account;
	const start = {cwd: session.cwd, args: revealFlags(session.args), account, mode: session.settings?.permissionMode};
	if (permissions.findFreerFlag(start, powers))
		throw tooFree(powers, `"${session.name}" has flags that the caller does not`, 'fork it, or ask the user');
	const permissionMode = checkFlagsAndMode(permissions, start, powers);
	checkRules(agent, permissions, start, powers);
	return permissionMode === start.mode ? [] : [{type: 'session.observed', session: session.id, permissionMode}];
}
