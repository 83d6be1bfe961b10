// Finds all that keeps a machine from working with this project.

import {basename} from 'node:path';
import {builtInAgents, defaultAgent} from '../../agents/registry.js';
import {errorCode, explain} from '../../errors.js';
import {findRemoteAddress} from '../../git/branches.js';
import {isInRepository} from '../../git/checkout.js';
import {connectIn, type Opened, refuseThisMachine} from '../../remote/connection.js';
import {installAdvice, quoteWord, sendOutput, type Target} from '../../remote/failures.js';
import {startLink} from '../../remote/link.js';
import {hasSocket} from '../../remote/shared-connection.js';
import {sshCommand} from '../../remote/ssh.js';
import {inUserShell} from '../../remote/user-shell.js';
import {type RemoteShell, remoteShells} from '../../store/machines.js';
import type {Project} from '../../store/project.js';
import {quoteForShell} from '../../text/template.js';
import {areDifferent, checkNode, inspect, installerNames, type Need, needGit, needTmux, readMarks} from './inspect.js';

const programs = ['forkline', 'git', 'tmux', ...builtInAgents.map(({name}) => name), ...installerNames];

const mark = 'forkline-found';

/** The blank lines are for a start-up file that reads some. */
const writeScript = (folder: string) => `${'\n'.repeat(20)}
echo; echo ${mark} shell
for name in ${programs.join(' ')}; do command -v $name >/dev/null && echo ${mark} $name; done
echo ${mark} node "$(node --version 2>/dev/null </dev/null)"
cd && cd -- ${quoteForShell(folder.replace(/^~(\/|$)/, './'))} && echo ${mark} folder
`;

function checkFoundAgents(found: Set<string>): Need[] {
	if (found.has(defaultAgent.name)) return [];
	const {title, installCommand} = defaultAgent;
	const isMinor = builtInAgents.some(({name}) => found.has(name));
	return [
		{cause: `${title} was not found`, mend: installCommand ? `run \`${installCommand}\`` : 'install it', isMinor},
	];
}

async function probe(target: Target) {
	const found = new Set<string>();
	const nodes: string[] = [];
	function onStartUpLine(line: string): void {
		const [first, name = '', value = ''] = line.split(' ');
		if (first === mark) found.add(name);
		if (first === mark && name === 'node' && /^v[\d.]{1,12}$/.test(value)) nodes.push(value.slice(1));
	}
	const failures = [];
	for (const shell of remoteShells) {
		// What the user installs will be found by the first shell that can run a command.
		if (shell === 'plain' && found.has('shell')) break;
		const command = await sshCommand(target.destination, inUserShell(shell, 'sh'));
		failures.push(await startLink(target, command, {input: writeScript(target.path), onStartUpLine}).ended);
	}
	if (!found.has('shell')) throw failures[0];

	const has = (name: string) => found.has(name);
	const newestNode = nodes.sort((one, other) => one.localeCompare(other, 'en', {numeric: true})).at(-1);
	return {
		hasForkline: has('forkline'),
		hasFolder: has('folder'),
		node: checkNode(newestNode, has),
		others: [
			...checkFoundAgents(found),
			...(has('tmux') ? [] : [needTmux(has)]),
			...(has('git') ? [] : [needGit(has)]),
		],
	};
}

/** `opened` and `shell` are there if a Forkline answered. */
export type Checked = {opened?: Opened; shell?: RemoteShell; needs: Need[]};

const there = ({name}: Target, needs: Need[]) => needs.map(need => ({...need, mend: `on ${name}: ${need.mend}`}));

/** A `~` is left for the shell to expand. */
const quoteFolder = (path: string) => (path.startsWith('~/') ? `~/${quoteWord(path.slice(2))}` : quoteWord(path));

async function adviseCloning({root}: Project, target: Target): Promise<string> {
	const {name, path} = target;
	if (!isInRepository(root)) return `on ${name}: run \`mkdir -p ${quoteFolder(path)}\``;
	const origin = await findRemoteAddress(root);
	if (origin && /^[^/]+:/.test(origin) && !origin.startsWith('file:')) {
		const withoutPassword = origin.replace(/^(https?:\/\/)[^/]*@/, '$1');
		return `on ${name}: run \`git clone ${quoteWord(withoutPassword)} ${quoteFolder(path)}\``;
	}
	const bundle = `${basename(root).replace(/\W+/g, '-').replace(/^-/, '')}.bundle`;
	const send = sendOutput(target, 'git bundle create - HEAD --branches', bundle);
	return `run \`${send}\` here, then \`git clone ~/${bundle} ${quoteFolder(path)}\` on ${name}`;
}

async function needProject(project: Project, target: Target): Promise<Need> {
	const mend = `${await adviseCloning(project, target)}; or give the project's folder there with --path`;
	return {cause: `the project was not found: there is no folder ${target.path}`, mend};
}

async function inspectIn(shell: RemoteShell, target: Target) {
	const {opened, call, close} = await connectIn(shell, target, 'shell');
	try {
		refuseThisMachine(target, opened);
		return {shell, opened, found: await call(inspect, {})};
	} finally {
		close();
	}
}

type Inspected = Awaited<ReturnType<typeof inspectIn>>;

async function checkProject(project: Project, target: Target, {shell, opened, found}: Inspected): Promise<Checked> {
	const own = await readMarks(project.root);
	const needs = there(target, found.needs);
	const mend = "give the project's folder there with --path; for a new folder, this command says how to fill it";
	if (opened.root === null) needs.push(await needProject(project, target));
	else if (own && found.repository === null) needs.push({cause: `${opened.root} is not in a git repository`, mend});
	else if (own && found.repository && areDifferent(own, found.repository))
		needs.push({cause: `${opened.root} holds a different repository`, mend});
	return {opened, shell, needs};
}

async function askShell(project: Project, target: Target, failure: unknown): Promise<Checked> {
	const {hasForkline, hasFolder, node, others} = await probe(target);
	const {code, message, hint} = explain(failure);
	const needs = there(target, node);
	if (!hasForkline) needs.push({cause: 'Forkline was not found', mend: installAdvice(target)});
	else if (code === 'far-version') needs.push({cause: message, mend: hint});
	else if (node.length === 0) needs.push({cause: message, mend: installAdvice(target)});
	needs.push(...there(target, others));
	if (!hasFolder) needs.push(await needProject(project, target));
	return {needs};
}

/** A need that keeps the machine from being added outweighs any number of others. */
const weighNeeds = ({found}: Inspected) => found.needs.reduce((sum, {isMinor}) => sum + (isMinor ? 1 : 100), 0);

const isForklineMissing = (error: unknown) => ['far-not-started', 'far-version'].includes(errorCode(error) ?? '');

/** Takes the first shell that lacks the least, since an agent or its token may be in only one. Throws if none answers. */
export async function checkMachine(project: Project, target: Target): Promise<Checked> {
	let best: Inspected | undefined;
	const failures: unknown[] = [];
	for (const shell of remoteShells) {
		// A start-up file that hangs in one shell would cost the same wait in the next.
		if (shell !== 'plain' && !failures.every(isForklineMissing)) continue;
		try {
			const inspected = await inspectIn(shell, target);
			if (!best || weighNeeds(inspected) < weighNeeds(best)) best = inspected;
			if (weighNeeds(best) === 0) break;
		} catch (error) {
			// With a socket, ssh has signed in, so it is the shell that did not answer.
			const isOfShell =
				isForklineMissing(error) || (errorCode(error) === 'unreachable' && hasSocket(target.destination));
			if (!isOfShell && !best) throw error;
			failures.push(error);
		}
	}
	if (best) return checkProject(project, target, best);
	const failure = failures.find(error => errorCode(error) === 'far-version') ?? failures[0];
	if (isForklineMissing(failure)) return askShell(project, target, failure);
	throw failure;
}
