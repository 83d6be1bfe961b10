import type {Command} from 'commander';
import type {Conversation} from '../../features/recall/conversations.js';
import type {Passage} from '../../features/recall/source.js';
import {openProject, type Project} from '../../store/project.js';
import {printableJson} from '../../text/printable.js';
import {caution, describeOrigin, passageLines} from '../../wording/recall.js';
import {addressed} from '../shared/asker.js';
import {print, wantsJson} from '../shared/output.js';
import {parseCount} from './count-option.js';
import {joinLines, writePiece} from './stream.js';

/** How a stream of passages is written: what goes before, between and after its batches. */
type Layout = {start: string; between: string; end: string; format: (passages: Passage[]) => string};

const textLayout = (conversation: Conversation): Layout => ({
	start: joinLines([caution, ...describeOrigin(conversation)]),
	between: '',
	end: '',
	format: passages => joinLines(passages.flatMap(passageLines)),
});

const toJson = ({turn, role, at, text, form, about, takenBack}: Passage) =>
	printableJson({turn, role, at, text, form: form ?? null, about: about ?? null, takenBack});

const jsonLayout = ({source}: Conversation): Layout => ({
	start: `{"from":"${source.kind}","turns":[`,
	between: ',',
	end: ']}\n',
	format: passages => passages.map(toJson).join(','),
});

/** Returns whether there was anything to write. With nothing, nothing is written. */
async function writeBatches(batches: AsyncIterable<Passage[]>, layout: Layout): Promise<boolean> {
	let hasBegun = false;
	for await (const passages of batches) {
		const isReaderThere = await writePiece((hasBegun ? layout.between : layout.start) + layout.format(passages));
		if (!isReaderThere) return true;
		hasBegun = true;
	}
	if (hasBegun) await writePiece(layout.end);
	return hasBegun;
}

/** What an agent reads, the user has not seen. */
async function markSeenByUser(project: Project, session: string): Promise<void> {
	const {isUser, whoIsCalling} = await import('../../tracker/who-is-calling.js');
	if (!isUser(whoIsCalling())) return;
	const {markSeen} = await import('../../features/sessions/seen.js');
	await markSeen(project, session);
}

async function read(query: string, {turn}: {turn?: number}): Promise<void> {
	const {sessionArgument} = await import('../../features/sessions/look-up.js');
	const {lookUpAnySession, noSuchTurn, openConversation, readConversation} = await import(
		'../../features/recall/read.js'
	);
	const project = openProject();
	const session = await lookUpAnySession(project, query);
	const conversation = await openConversation(project, {session});
	if (conversation) {
		const layout = wantsJson() ? jsonLayout(conversation) : textLayout(conversation);
		if (await writeBatches(readConversation(conversation, {turn}), layout)) return markSeenByUser(project, session.id);
	}
	if (turn) throw noSuchTurn({session}, turn, `run \`forkline read ${sessionArgument(session)}\` to see its turns`);
	await print(
		{from: conversation?.source.kind ?? null, turns: []},
		`Nothing has been said in ${addressed(session.name)} yet.`,
	);
}

export function define(command: Command): void {
	command
		.description("print a session's conversation, live or ended")
		.argument('<session>')
		.option('--turn <n>', 'only this turn', parseCount('--turn'))
		.action(read);
}
