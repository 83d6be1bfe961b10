import {join} from 'node:path';
import type {Snapshot} from '../../git/snapshot.js';
import {readAsset} from '../../system/assets.js';
import {tryStat} from '../../system/files.js';
import {fill} from '../../text/template.js';
import {code, quote} from './markup.js';
import {nearPath, outcomeWords} from './record.js';
import {clip, openTodos, type TranscriptSummary} from './transcript-summary.js';

const paragraphs = (...parts: (string | undefined | false)[]) => parts.filter(Boolean).join('\n\n');
const bullets = (items: string[]) => items.map(item => `- ${item}`).join('\n');

/** A document made of quotations and facts alone. Where it knows nothing, it says so. */
export function draftText(ledger: TranscriptSummary, snapshot: Snapshot | undefined, top: string): string {
	const {firstPrompt, laterPrompts, lastReply, summary} = ledger;
	const touched = [...ledger.files.keys()].map(path => nearPath(path, top)).reverse();
	const files = [...new Set([...touched, ...(snapshot?.dirty.map(({path}) => path) ?? [])])]
		.filter(path => tryStat(join(top, path)))
		.slice(0, 15);
	const failed = [...ledger.commands.values()].filter(({outcome}) => outcome === 'failed').slice(-5);
	const todos = openTodos(ledger).toSorted(
		(one, other) => Number(other.status === 'in_progress') - Number(one.status === 'in_progress'),
	);
	const questions = [
		snapshot?.head && `What does commit ${snapshot.head.slice(0, 7)} change?`,
		snapshot?.dirty[0] && `What is uncommitted in ${code(snapshot.dirty[0].path)}?`,
		files[0] && `Does ${code(files[0])} do what the user asked for?`,
		failed[0] && `Does ${code(clip(failed[0].command, 200))} still fail, and why?`,
	].filter(Boolean);
	return fill(readAsset('templates/draft.md'), {
		objective: firstPrompt
			? paragraphs(
					'The user began with:',
					quote(firstPrompt),
					laterPrompts.length > 0 && 'Their latest prompts, oldest first:',
					...laterPrompts.map(quote),
				)
			: 'No prompt was found to take it from.',
		decisions: summary
			? paragraphs("Claude's own summary at the last compaction:", quote(summary))
			: 'Not recorded. Commit messages may hold some.',
		state: lastReply ? paragraphs("Claude's last reply, unchecked:", quote(lastReply)) : 'No reply was found.',
		references: bullets(files.map(code)) || 'No changed files were found.',
		open:
			bullets(
				failed.map(
					run =>
						`UNKNOWN: the last run of ${code(clip(run.command, 200))} ${outcomeWords(run)}. Next check: run it again. Reference: the commands above.`,
				),
			) || 'No command failed at its last run.',
		next:
			todos
				.slice(0, 5)
				.map(({content}, index) => `${index + 1}. ${content.replace(/\s+/g, ' ')}`)
				.join('\n') || 'Not recorded. Ask the user, after reading their latest prompt.',
		questions:
			questions.map((question, index) => `${index + 1}. ${question}`).join('\n') ||
			'There are no sources to ask about.',
	});
}
