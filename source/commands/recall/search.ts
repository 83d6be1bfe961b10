import {type Command, Option} from 'commander';
import type {Match} from '../../features/recall/ranking.js';
import {search} from '../../features/recall/search.js';
import type {Scope} from '../../features/recall/targets.js';
import {readJournal} from '../../model/journal.js';
import {listLineStops} from '../../model/line-of-work.js';
import {openProject} from '../../store/project.js';
import {caution, matchLines} from '../../wording/recall.js';
import {addressed} from '../shared/asker.js';
import {print, remark, wantsJson} from '../shared/output.js';
import {parseCount} from './count-option.js';
import {Progress} from './progress.js';
import {joinLines, writePiece} from './stream.js';

type Options = {line?: string; allProjects?: boolean; limit?: number};

const defaultLimit = 20;

async function chooseScopes({line, allProjects}: Options): Promise<Scope[]> {
	const project = openProject();
	if (line !== undefined) {
		const session = await (await import('../../features/sessions/look-up.js')).lookUpSession(project, line);
		return [{project, line: listLineStops(readJournal(project), session)}];
	}
	const known = allProjects ? (await import('../../store/project.js')).allProjects() : [];
	// This project may have past conversations and no store yet.
	return [project, ...known.filter(({root}) => root !== project.root)].map(each => ({project: each}));
}

async function run(words: string[], options: Options): Promise<void> {
	const {limit = defaultLimit, allProjects} = options;
	const progress = new Progress();
	let heading = [caution];

	async function writeMatches(matches: Match[]): Promise<void> {
		progress.clear();
		const named = matches.map(match => ({...match, sessionName: match.sessionName && addressed(match.sessionName)}));
		const lines = named.flatMap(match => matchLines(match, allProjects ? match.project : undefined));
		await writePiece(joinLines([...heading, ...lines]));
		heading = [];
	}

	const result = await search({
		query: words.join(' '),
		scopes: await chooseScopes(options),
		limit,
		onMatches: wantsJson() ? undefined : writeMatches,
		onProgress: (done, total) => progress.show(done, total),
	}).finally(() => progress.clear());

	if (wantsJson()) return print(result, '');
	const where = result.warnings.length > 0 ? ', in what could be searched' : '';
	if (result.matches.length === 0) await print(result, `Nothing was found that holds all of those words${where}.`);
	if (result.more) await writePiece(`\nThere are older matches. Add words, or raise \`--limit\` above ${limit}.\n`);
	for (const warning of result.warnings) remark(`warning: ${warning}`);
}

export function define(command: Command): void {
	command
		.description('find words in conversations and handoffs, newest first')
		.argument('<words...>')
		.addOption(new Option('--line <session>', "only on this session's line of work").conflicts('allProjects'))
		.option('--all-projects', 'in every project on this machine')
		.option('--limit <n>', `at most this many matches (default: ${defaultLimit})`, parseCount('--limit'))
		.action(run);
}
