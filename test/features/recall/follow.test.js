import {readdirSync, readFileSync, writeFileSync} from 'node:fs';
import {join} from 'node:path';
import fc from 'fast-check';
import {expect, test} from 'vitest';
import {followConversation} from '../../../source/features/recall/follow.js';
import {Pace} from '../../../source/features/recall/pace.js';
import {plantedToken, transcript} from '../../support/transcripts.js';
import {lastWeek, makeProject} from './project.js';

function talk(turns) {
	const lines = transcript(lastWeek);
	for (let turn = 1; turn <= turns; turn++) {
		lines.prompt(`question ${turn}`, {uuid: `p${turn}`}).bash(`make ${turn}`, 'ok');
		lines.reply(`answer ${turn} ${'word '.repeat(1000)}`, {uuid: `r${turn}`});
	}
	return lines;
}

/** Each call of `catchUp` gives the pieces until all has been read, and brings `passages` up to date. */
function follow({project}, session, turn) {
	const pieces = followConversation(project, {session, turn}, new Pace(new AbortController().signal));
	const passages = [];
	async function catchUp() {
		const taken = [];
		for (;;) {
			const {value: piece} = await pieces.next();
			if (piece.type === 'caught-up') return taken;
			if (piece.type === 'passages') passages.splice(piece.start, passages.length, ...piece.passages);
			taken.push(piece);
		}
	}
	return {passages, catchUp};
}

test('the end comes first, redacted, and claims turn numbers only if it is the whole', async () => {
	const shop = makeProject();
	const [, long] = await follow(shop, shop.add('long', talk(60).reply(`use ${plantedToken}`)).id).catchUp();
	expect([long.type, long.isNumbered, long.passages.at(-1).text]).toEqual(['excerpt', false, 'use [redacted token]']);
	expect(long.passages.length).toBeLessThan(60);
	const [, short] = await follow(shop, shop.add('short', talk(2)).id).catchUp();
	expect([short.isNumbered, short.passages.at(-1).turn]).toEqual([true, 2]);
});

test('a turn that is asked for comes first', async () => {
	const shop = makeProject();
	const {id} = shop.add('long', talk(60));
	const [, excerpt] = await follow(shop, id, 17).catchUp();
	expect(excerpt).toEqual({type: 'excerpt', isNumbered: true, passages: await shop.read(id, 17)});
});

test('however a transcript grows or is cut, the follower holds what a whole reading gives', async () => {
	const shop = makeProject();
	const lines = talk(40);
	// After a compaction, earlier records may be written again.
	const [firstRecord] = lines.text().split('\n');
	const text = lines.raw(firstRecord).text();
	const {id, path} = shop.add('growing', lines);
	const lengths = fc.array(fc.integer({min: 1, max: text.length}), {minLength: 2, maxLength: 4});
	await fc.assert(
		fc.asyncProperty(lengths, async cuts => {
			const reader = follow(shop, id);
			for (const length of [...cuts, text.length]) {
				writeFileSync(path, text.slice(0, length));
				await reader.catchUp();
				expect(reader.passages).toEqual(await shop.read(id));
			}
			expect(await reader.catchUp()).toEqual([]);
		}),
		{numRuns: 12, seed: 12},
	);
});

test('a cancelled search stops, and leaves the earlier index as it was', async () => {
	const shop = makeProject();
	const {path} = shop.add('long', talk(20));
	await shop.search('answer');
	const folder = join(shop.project.store, 'search');
	const readIndexes = () => readdirSync(folder).map(name => [name, readFileSync(join(folder, name), 'base64')]);
	const before = readIndexes();
	writeFileSync(path, talk(80).text());
	const cancel = new AbortController();
	const searching = shop.search('answer', {pace: new Pace(cancel.signal), onProgress: () => cancel.abort()});
	await expect(searching).rejects.toMatchObject({name: 'AbortError'});
	expect(readIndexes()).toEqual(before);
	expect(await shop.find('question 80')).toEqual(['question 80']);
});
