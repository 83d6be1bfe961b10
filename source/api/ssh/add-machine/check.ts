// Finds all that keeps a machine from working with this project.
import {basename} from 'node:path';
import * as z from 'zod/mini';
import {errorCode, explain} from '../../../errors.js';
import {isInRepository} from '../../../git/checkout.js';
import {askGit} from '../../../git/git.js';
import type {Project} from '../../../store/project.js';
import {type Connection, connect, type Opened} from '../near/connection.js';
import {installAdvice, quoteWord, sendOutput, type Target} from '../near/failures.js';
import {refuseThisMachine} from '../near/identity.js';
import {list} from '../results/fields.js';
import {type Need, needSchema} from './needs.js';
import {probe} from './probe.js';
import {areDifferent, marksSchema, readMarks} from './repository.js';

/** `opened` is there if a Forkline answered. */
export type Checked = {opened?: Opened; needs: Need[]};

const inspectionSchema = z.object({needs: list(needSchema, 20), repository: z.nullish(marksSchema)});

const there = ({name}: Target, needs: Need[]) => needs.map(need => ({...need, mend: `on ${name}: ${need.mend}`}));

/** A `~` is left for the shell to expand. */
const quoteFolder = (path: string) => (path.startsWith('~/') ? `~/${quoteWord(path.slice(2))}` : quoteWord(path));

async function adviseCloning({root}: Project, target: Target): Promise<string> {
	const {name, path} = target;
	if (!isInRepository(root)) return `on ${name}: run \`mkdir -p ${quoteFolder(path)}\``;
	const origin = await askGit(root, ['config', '--get', 'remote.origin.url']);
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

async function askForkline(project: Project, target: Target, {opened, ask}: Connection): Promise<Checked> {
	refuseThisMachine(target, opened);
	const [far, own] = await Promise.all([ask({method: 'inspect'}, inspectionSchema), readMarks(project.root)]);
	const needs = there(target, far.needs);
	const mend = "give the project's folder there with --path; for a new folder, this command says how to fill it";
	if (opened.root === null) needs.push(await needProject(project, target));
	else if (own && far.repository === null) needs.push({cause: `${opened.root} is not in a git repository`, mend});
	else if (own && far.repository && areDifferent(own, far.repository))
		needs.push({cause: `${opened.root} holds a different repository`, mend});
	return {opened, needs};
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

/** Throws if the machine cannot be reached. */
export async function checkMachine(project: Project, target: Target): Promise<Checked> {
	let connection: Connection;
	try {
		connection = await connect(target);
	} catch (error) {
		if (errorCode(error) === 'far-not-started' || errorCode(error) === 'far-version')
			return askShell(project, target, error);
		throw error;
	}
	return askForkline(project, target, connection).finally(connection.close);
}
