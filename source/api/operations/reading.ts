import * as z from 'zod/mini';
import type {Piece} from '../../features/recall/follow.js';
import type {SearchReport} from '../../features/recall/search.js';
import {Streams} from '../streams.js';
import {defineOperation, sessionInput} from './operation.js';
import {readSessionQuickly} from './sessions.js';

const conversations = new Streams<Piece>();
const searches = new Streams<SearchReport>();

const count = z.int().check(z.positive());

async function makePace(signal: AbortSignal) {
	const {Pace} = await import('../../features/recall/pace.js');
	return new Pace(signal);
}

export const readingOperations = {
	readDiff: defineOperation(sessionInput, async ({project}, input) => {
		const {readChanges} = await import('../../features/worktrees/diff.js');
		const session = readSessionQuickly(project, input.session);
		return {name: session.name, ...(await readChanges(session))};
	}),

	/** The next piece of a conversation, which starts at its end, or at `turn`. Close the stream afterwards. */
	pullConversation: defineOperation(
		z.object({stream: z.string(), session: z.string(), turn: z.optional(count)}),
		({project}, input) =>
			conversations.pull(input.stream, async signal => {
				const {followConversation} = await import('../../features/recall/follow.js');
				return followConversation(project, input, await makePace(signal));
			}),
	),

	/** How a search in conversations and handoffs stands. Close the stream afterwards. */
	pullSearch: defineOperation(
		z.object({stream: z.string(), query: z.string(), allProjects: z.boolean(), limit: count}),
		({project, peer}, input) =>
			searches.pull(input.stream, async signal => {
				const {streamSearch} = await import('../../features/recall/search.js');
				// Another machine knows this one as a part of one project.
				const known = input.allProjects && !peer ? (await import('../../store/project.js')).allProjects() : [];
				const others = known.filter(({root}) => root !== project.root);
				return streamSearch([project, ...others], input, await makePace(signal));
			}),
	),

	closeStream: defineOperation(z.object({stream: z.string()}), async (_, {stream}) => {
		await Promise.all([conversations.close(stream), searches.close(stream)]);
		return null;
	}),
};
