import {isAbsolute, relative} from 'node:path';
import {pullRequestWords} from '../../git/pull-request.js';
import type {Snapshot} from '../../git/snapshot.js';
import {count} from '../../text/template.js';
import type {Sidecar} from '../sidecar.js';
import {code, marked} from './markup.js';
import {type CommandRun, clip, openTodos, type TranscriptSummary} from './transcript-summary.js';

export const nearPath = (path: string, top: string) =>
	isAbsolute(path) && !relative(top, path).startsWith('..') ? relative(top, path) : path;

/** A heading and the last of its items; nothing if there are none. */
export function listPart(heading: string, items: readonly string[], most = 40): string[] {
	if (items.length === 0) return [];
	const more = items.length > most ? [`and ${items.length - most} more`] : [];
	return [`### ${heading}\n\n${[...items.slice(-most), ...more].map(item => `- ${item}`).join('\n')}`];
}

export const outcomeWords = ({outcome, exitCode}: Pick<CommandRun, 'outcome' | 'exitCode'>) =>
	outcome === 'unfinished' ? 'no outcome' : outcome === 'failed' && exitCode ? `failed, exit ${exitCode}` : outcome;

function repositoryFacts(root: string, snapshot: Snapshot | undefined): string[] {
	if (!snapshot) return [`Folder: ${code(root)}; git has nothing to say of it`];
	const {worktree, branch, head, upstream} = snapshot;
	return [
		`Repository: ${code(root)}`,
		`Worktree: ${worktree === root ? 'the main checkout' : code(worktree)}`,
		`Branch: ${branch ? code(branch) : 'none, HEAD is detached'}; upstream: ${upstream ? code(upstream) : 'none'}`,
		`HEAD: ${head ?? 'no commits yet'}`,
	];
}

function workFacts({work, forge}: Pick<Sidecar, 'work' | 'forge'>): string[] {
	const facts = [
		work && `Work item: ${work.id}, in phase ${work.phase}`,
		forge?.pr && `Pull request: ${pullRequestWords(forge.pr)}`,
		forge?.issue && `Issue: #${forge.issue.number}, ${forge.issue.state.toLowerCase()}`,
		forge?.unavailable && `Forge: unavailable, since ${forge.unavailable}`,
	];
	return facts.filter(fact => typeof fact === 'string');
}

type Facts = Pick<Sidecar, 'database' | 'work' | 'forge'> & {
	root: string;
	snapshot?: Snapshot;
	ledger: TranscriptSummary;
};

/** What Forkline itself adds under CURRENT STATE, from git and the transcript. */
export function stateRecord({root, snapshot, database, ledger, ...more}: Facts): string {
	const facts = [
		...repositoryFacts(root, snapshot),
		...(database ? [`Database: ${code(database)}`] : []),
		...workFacts(more),
		...(ledger.damagedLines > 0
			? [`${count(ledger.damagedLines, 'damaged line')} of the transcript could not be read`]
			: []),
	];
	const runs = [...ledger.commands.values()].sort((one, other) => one.at - other.at);
	const parts = [
		...listPart('Recorded by Forkline', facts),
		...listPart('Recent commits', snapshot?.recentCommits ?? []),
		...listPart(
			'Dirty files',
			snapshot?.dirty.map(
				({path, status}) =>
					`${code(path)} (${status === '??' ? 'untracked' : status.includes('D') ? 'deleted' : 'changed'})`,
			) ?? [],
		),
		...listPart(
			'Files changed in the conversation',
			[...ledger.files.keys()].map(path => code(nearPath(path, snapshot?.worktree ?? root))),
		),
		...listPart(
			'Commands, each at its last run',
			runs.map(run => `${code(clip(run.command, 200))}: ${outcomeWords(run)}`),
			25,
		),
	];
	return marked('record', parts.join('\n\n'));
}

/** What it adds under OPEN THREADS, if anything. */
export function todoRecord(ledger: TranscriptSummary): string | undefined {
	const items = openTodos(ledger).map(
		({content, status}) => `${content.replace(/\s+/g, ' ')}${status === 'in_progress' ? ' (in progress)' : ''}`,
	);
	return listPart('Open to-dos of the conversation', items, 100).map(part => marked('record', part))[0];
}
