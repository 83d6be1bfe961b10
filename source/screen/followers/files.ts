import {findMention} from '../state/mention.js';
import type {Form} from '../state/state.js';
import type {Follower} from './follower.js';

/** Lists a folder's files when the first `@` is typed into a form. */
export const followFiles: Follower = ({getState, update, findApi}) => {
	let asked: Form['filesOf'];

	async function list(filesOf: NonNullable<Form['filesOf']>): Promise<void> {
		const files = await findApi(getState()).call('listFiles', filesOf);
		const {mode} = getState();
		if (mode.kind === 'form' && mode.filesOf === filesOf) update({mode: {...mode, files}});
	}

	return () => {
		const {mode} = getState();
		if (mode.kind !== 'form' || !mode.filesOf || mode.filesOf === asked || findMention(mode) === undefined) return;
		asked = mode.filesOf;
		// With no list, `@` is only a character.
		list(asked).catch(() => undefined);
	};
};
