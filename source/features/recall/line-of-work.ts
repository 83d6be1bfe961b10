// What the `recall` tool says: what was said and run on the caller's own line of work.
import {ForklineError} from '../../errors.js';
import {findSession} from '../../model/find.js';
import {readJournal} from '../../model/journal.js';
import {type LineStop, listLineStops} from '../../model/line-of-work.js';
import type {Session} from '../../model/sessions/session.js';
import type {Project} from '../../store/project.js';
import {printable} from '../../text/printable.js';
import {count} from '../../text/template.js';
import {findConversations} from './conversations.js';
import {makeSnippet} from './ranking.js';
import {noSuchTurn, openConversation, outlineConversation, readConversation} from './read.js';
import {search} from './search.js';
import type {Passage} from './source.js';
import {caution, describeOrigin, matchLines, nameRole, passageLines} from './text.js';

/** In bytes, which keeps a page well under what an agent accepts from a tool, in any script. */
const pageSize = 16_000;

/** A long line is wrapped, so that any line fits on a page. */
const linePiece = /.{1,1000}/gsu;

function wrap(line: string): string[] {
	const [first = '', ...rest] = line.match(linePiece) ?? [];
	return [first, ...rest.map(piece => `> ${piece}`)];
}

/** As many lines as a model should be given at once, after some that it has seen. */
class Page {
	isFull = false;
	private readonly lines: string[] = [];
	private skipped = 0;
	private bytes = 0;

	constructor(private readonly skip: number) {}

	get isEmpty(): boolean {
		return this.lines.length === 0;
	}

	add(lines: readonly string[]): void {
		for (const line of lines.flatMap(wrap)) {
			if (this.skipped < this.skip) {
				this.skipped++;
				continue;
			}
			this.bytes += Buffer.byteLength(line) + 1;
			this.isFull = this.bytes > pageSize;
			if (this.isFull) return;
			this.lines.push(line);
		}
	}

	/** The lines, and how to get the rest. */
	finish(): string[] {
		if (this.isEmpty) return ['There is nothing more to show.'];
		if (!this.isFull) return this.lines;
		const next = this.skip + this.lines.length;
		return [...this.lines, '', `The rest is cut. For it, call again with the same arguments and skip: ${next}.`];
	}
}

type RecallInput = {query?: string; session?: string; turn?: number; skip?: number};

const mostMatches = 20;

/** A command that searches or reads conversations. Its output would echo what it found. */
const lookUpCommand = /^\$ forkline (--json )?(search|read) /;

/** A summary is a model's retelling. */
const isFirstHand = ({role, text}: Passage) => role !== 'summary' && !(role === 'command' && lookUpCommand.test(text));

const nameSession = ({id, name}: Session) => printable(`${name} (${id})`);

function findStop(project: Project, line: readonly LineStop[], query: string): LineStop {
	// A name on the line outranks the same name elsewhere.
	const named = line.findLast(({session}) => session.name === query || session.id === query);
	const session = named?.session ?? findSession(readJournal(project), query);
	const stop = line.find(each => each.session.id === session.id);
	if (stop) return stop;
	throw new ForklineError(
		'other-line',
		`"${printable(session.name)}" is not on this session's line of work, and recall reads no other`,
		'call recall with no arguments to list the line',
	);
}

async function searchLine(project: Project, line: readonly LineStop[], input: RecallInput): Promise<string[]> {
	const {query = '', turn, skip = 0} = input;
	const {matches, more, warnings} = await search({
		query,
		scopes: [{project, line, withoutDocuments: true}],
		limit: skip + mostMatches,
		accepts: passage => isFirstHand(passage) && passage.turn === (turn ?? passage.turn),
	});
	const lines = matches.slice(skip).flatMap(match => matchLines(match));
	const advice =
		lines.length > 0
			? 'To read a match whole, call recall with its session and turn.'
			: 'Nothing was found on this line of work that holds all of those words.';
	const rest = more ? [`Older matches are left out. For them, call again with skip: ${skip + mostMatches}.`] : [];
	return [...lines, '', advice, ...rest, ...warnings.map(warning => printable(`Warning: ${warning}.`))];
}

async function readStop(project: Project, stop: LineStop, {turn, skip = 0}: RecallInput): Promise<string[]> {
	const conversation = await openConversation(project, stop);
	const page = new Page(skip);
	for await (const passages of conversation ? readConversation(conversation, {turn, accepts: isFirstHand}) : []) {
		page.add(passages.flatMap(passageLines));
		if (page.isFull) break;
	}
	if (page.isEmpty && turn && skip === 0)
		throw noSuchTurn(stop, turn, 'call recall with no arguments to list the turns');
	const origin = conversation ? describeOrigin(conversation) : [];
	return [`The session ${nameSession(stop.session)}.`, ...origin, ...page.finish()];
}

const openingLine = ({turn, role, by, text, takenBack}: Passage) =>
	`> Turn ${turn}, ${nameRole({role, by})}${takenBack ? ', taken back' : ''}: ${printable(makeSnippet(text, ''))}`;

async function listLine(project: Project, line: readonly LineStop[], {skip = 0}: RecallInput): Promise<string[]> {
	const conversations = await findConversations(project, readJournal(project), line);
	const page = new Page(skip);
	for (const {session} of line.toReversed()) {
		const conversation = conversations.find(each => each.session.id === session.id);
		const outline = conversation && (await outlineConversation(conversation, isFirstHand));
		const extent = outline ? count(outline.lastTurn, 'turn') : 'no conversation is kept';
		page.add(['', `${nameSession(session)}: ${extent}`]);
		if (conversation && outline)
			page.add([...describeOrigin(conversation), ...[...outline.first, ...outline.last].map(openingLine)]);
		if (page.isFull) break;
	}
	return [
		'This line of work, from this session back, with the first and last turns of each session:',
		...page.finish(),
	];
}

function answer(project: Project, caller: Session, input: RecallInput): Promise<string[]> {
	const line = listLineStops(readJournal(project), caller);
	const name = input.session === 'self' ? caller.id : input.session;
	const named = name ? findStop(project, line, name) : undefined;
	if (input.query?.trim()) return searchLine(project, named ? [named] : line, input);
	if (named || input.turn) return readStop(project, named ?? {session: caller}, input);
	return listLine(project, line, input);
}

export async function recallFor(project: Project, caller: Session, input: RecallInput): Promise<string> {
	return [caution, ...(await answer(project, caller, input))].join('\n');
}
