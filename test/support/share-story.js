// One person shares uncommitted work, another takes it on the screen and shares it back, and the first gets both people's words.
import {existsSync} from 'node:fs';
import {join} from 'node:path';
import {expect} from 'vitest';
import {firstLineMark} from './script.js';
import {describeRepository} from './team.js';

export const rules = {ada: 'Never touch go.mod.', bob: 'Always round half up.'};

/** The text under each heading of a document's words. */
export function readWords(document) {
	const words = /<!-- forkline:words -->(.*)<!-- \/forkline:words -->/s.exec(document)[1];
	return Object.fromEntries(
		words
			.split(/^### /m)
			.slice(1)
			.map(part => [part.split('\n')[0], part.match(/(?<=^> ).*/gm)]),
	);
}

export async function shareThereAndBack({ada, join: joinTeam, listRefs}) {
	const bob = await joinTeam('Bob');
	expect((await bob.json('handoffs', '--remote=origin')).handoffs).toEqual([]);
	// Bob has not fetched this one.
	await ada.commit('tax.js', 'export const rate = 0.2;\n', 'Add the rate');
	await ada.git('push');
	await ada.commit('refund.js', 'export const refund = 1;\n', 'Begin refunds');
	ada.write('refund.js', 'export const refund = 2;\n');
	await ada.start('cart', rules.ada);
	const before = await describeRepository(ada);

	expect((await ada.refusal('share', 'cart', '--yes')).message).toContain('no remote is named');
	const {handoff, share} = await ada.json(
		'share',
		'cart',
		'--goal=Add refunds',
		'--remote=origin',
		'--with-changes',
		'--yes',
	);
	expect(share.command).toBe(`forkline open ${handoff.id} --remote origin`);
	expect(await listRefs()).toEqual([`refs/forkline/cards/${handoff.id}`, `refs/forkline/handoffs/${handoff.id}`]);
	expect(await describeRepository(ada)).toEqual(before);

	const screen = await bob.screen({columns: 80, rows: 24});
	await screen.sees(/add-refunds +from Ada · Add refunds +(now|1m)/);
	await screen.type('\r');
	await screen.sees('Open add-refunds?', 'From Ada <ada@example.com>', 'only a claim', 'refund.js', 'Begin refunds');
	await screen.type('v/Never\r');
	await screen.sees(rules.ada);
	await screen.type('q');
	await screen.sees('Open add-refunds?');
	expect([await bob.handoffs(), await bob.git('branch', '--list', 'add-refunds')]).toEqual([[], '']);
	await screen.type('y');
	await screen.sees('Ada can see on origin that you took it');
	const {all} = await bob.model.received(firstLineMark);
	expect(all).toMatch(/verdict on the handoff .*is fresh.*Ada.{0,2} shared this handoff/s);
	const {cwd} = await bob.session('add-refunds', 'idle');
	expect([bob.read(join(cwd, 'refund.js')), await bob.git('-C', cwd, 'status', '--porcelain')]).toEqual([
		'export const refund = 2;\n',
		' M refund.js',
	]);
	const [taken] = await bob.handoffs();
	expect([taken.sharedBy, taken.conversation]).toEqual(['Ada', null]);
	expect(bob.read(taken.path)).toContain('The conversation is not kept with this copy');
	expect(readWords(bob.read(taken.path))).toEqual({'From the teammate "Ada"': [rules.ada, 'Add refunds']});

	await bob.json('send', 'add-refunds', '--as-user', '--wait', rules.bob);
	await screen.sees(/add-refunds +done/);
	bob.write(join(cwd, 'round.js'), 'export const round = Math.round;\n');
	await screen.type('H');
	await screen.sees('Share a fork of add-refunds');
	await screen.press('Tab', 'Right', 'Enter');
	await screen.sees('Share add-refunds?', 'Anyone who can read that remote', 'round.js');
	await screen.type('y');
	const [, id] = /forkline open (\w+)/.exec(await screen.sees(/forkline open \w{8}/));

	const listed = (await ada.json('handoffs', '--remote=origin')).handoffs;
	expect(listed).toMatchObject([
		{id: handoff.id, takenBy: [{name: 'Bob'}]},
		{id, sender: 'Bob', verdict: 'untrusted'},
	]);
	expect((await ada.handoffs())[0]).toMatchObject({shared: {remote: 'origin'}, takenBy: [{name: 'Bob'}]});
	expect((await ada.json('handoff', 'status', handoff.id)).verdict).toBe('fresh');
	expect((await ada.refusal('open', id, '--remote=origin')).code).toBe('not-confirmed');
	const {session, handoff: back} = await ada.json('open', id, '--remote=origin', '--yes', '--wait');
	expect(existsSync(join(session.cwd, 'round.js'))).toBe(true);
	expect(readWords(ada.read(back.path))).toEqual({
		'From the teammate "Ada"': [rules.ada, 'Add refunds'],
		'From the teammate "Bob"': [rules.bob],
	});
	await ada.session(session.id, 'idle');
	expect(readWords((await ada.json('handoff', 'draft', session.id)).document)).toEqual({
		'From the user': [rules.ada, 'Add refunds'],
		'From the teammate "Bob"': [rules.bob],
	});

	await bob.git('fetch');
	expect(await bob.git('for-each-ref')).not.toContain('forkline');
	expect((await ada.json('unshare', handoff.id)).warning).toContain('cannot be recalled');
	await bob.json('unshare', id);
	expect(await listRefs()).toEqual([]);
}
