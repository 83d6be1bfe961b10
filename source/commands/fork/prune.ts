import type {Command} from 'commander';
import {nameAffectedLines, prunable, prune} from '../../features/handoffs/archive.js';
import {readJournal} from '../../model/journal.js';
import {openProject} from '../../store/project.js';
import {count} from '../../text/template.js';
import {handoffView} from '../../tracker/views.js';
import {lostHistoryLines} from '../../wording/prune.js';
import {machineFlag} from '../shared/asker.js';
import {withMachine} from '../shared/options.js';
import {print, remark} from '../shared/output.js';
import {confirm} from '../shared/terminal.js';

export function define(command: Command): void {
	withMachine(command)
		.description('list the archived documents that Forkline stored, then delete them for good')
		.option('-y, --yes', 'delete without asking')
		.option('--force', 'the same as --yes')
		.action(async ({yes, force}: {yes?: boolean; force?: boolean}) => {
			const project = openProject();
			const journal = readJournal(project);
			const handoffs = prunable(journal).map(handoff => handoffView(project, journal, handoff));
			const lines = nameAffectedLines(journal, prunable(journal));
			if (handoffs.length === 0) return print({handoffs, lines, deleted: []}, 'Nothing to prune.');
			for (const {path} of handoffs) remark(path);
			lostHistoryLines(lines).forEach(remark);
			const listed = handoffs.map(({id}) => id);
			const agreed = yes || force || (await confirm(`Delete ${count(handoffs.length, 'document')} for good?`, listed));
			if (!agreed)
				return print(
					{handoffs, lines, deleted: []},
					`Nothing was deleted. To delete these, run \`forkline prune --yes${machineFlag()}\`.`,
				);
			const deleted = (await prune(project, listed)).map(({id}) => id);
			return print({handoffs, lines, deleted}, `Deleted ${count(deleted.length, 'document')}.`);
		});
}
