import type {Command} from 'commander';
import {listSessions} from '../actions/overview.js';
import {statusWords} from '../sessions/status.js';
import {layOut, withSources} from '../sessions/tree.js';
import {openProject, type Project} from '../store/project.js';
import {count} from '../text/template.js';
import {age} from '../text/time.js';
import {journalLog, journalPath} from '../tracker/journal.js';
import {refresh} from '../tracker/refresh.js';
import type {SessionView} from '../tracker/views.js';
import {contextUse} from '../tracker/wording.js';
import {print, remark} from './output.js';

async function tree(sessions: SessionView[], all: boolean): Promise<string[]> {
	const {table} = await import('./table.js');
	const nodes = sessions.map(session => ({...session, parent: session.source?.session}));
	const rows = layOut(withSources(nodes, node => all || !node.hidden)).map(({node, prefix}) => {
		if (node.hidden && !all) return [`${prefix}(hidden)`];
		const notes = [node.source && `via ${node.source.via}`, node.hidden && 'hidden', node.waitingFor, node.failure];
		return [
			prefix + node.name,
			node.id,
			statusWords[node.status],
			contextUse(node),
			age(node.changedAt, Date.now()),
			notes.filter(Boolean).join('; '),
		];
	});
	return table(rows, 'No sessions yet. Start one with `forkline new`.');
}

function reportDamage(project: Project): void {
	const {damaged} = journalLog.read(journalPath(project));
	if (damaged.length > 0)
		remark(`warning: skipped ${count(damaged.length, 'damaged line')} of the journal; run \`forkline doctor\``);
}

export function define(command: Command): void {
	command
		.description("list this project's sessions as a tree")
		.option('--all', 'include hidden sessions')
		.action(async ({all = false}: {all?: boolean}) => {
			const project = openProject();
			await refresh(project);
			const sessions = listSessions(project);
			reportDamage(project);
			await print({sessions: sessions.filter(session => all || !session.hidden)}, () => tree(sessions, all));
		});
}
