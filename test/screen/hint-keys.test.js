import {expect, test} from 'vitest';
import {landAgain, stopIt} from '../../source/features/worktrees/text.js';
import {hint, runStep, step} from '../../source/hints.js';
import {buildKeymap} from '../../source/screen/keys/keymap.js';
import {applyPatch} from '../../source/screen/reduce.js';
import {drawFrame, stateWith} from '../support/reducer.jsx';
import {aHandoff, aSession} from '../support/views.js';

const cases = [
	[hint`${runStep('resume', {session: 'old'})}, then send it again`, 'press z on old, then send it again'],
	[hint`${runStep('attach', {session: 'live'})}`, 'press enter'],
	[
		hint`wait, or ${runStep('retry', {handoff: 'failed'})}`,
		'wait, or press enter on failed and choose "Try writing it again"',
	],
	[hint`start anew${step('new', {}, {inShell: ' with %', onScreen: ': press %'})}`, 'start anew: press n'],
	[hint`${runStep('forget', {session: 'old'})} again`, 'press F on old again'],
	[hint`${stopIt}`, 'stop it first, with x on its row'],
	[hint`${landAgain('land again')}`, 'press L again'],
	[hint`${runStep('resume', {session: 'live'})}`],
	[hint`${runStep('attach', {session: 'old'})}`],
	[hint`${runStep('cancel', {handoff: 'live'})}`],
	[hint`${runStep('resume', {session: 'unlisted'})}`],
	[hint`run ${step('retry', {'--edit': true, handoff: 'failed'})}`],
	[hint`${runStep('doctor')}`],
];

test.each(cases.map(([given, shown = String(given)]) => [String(given), given, shown]))(
	'a notice names a key for %s only if that key does the same',
	(_, given, shown) => {
		const sessions = [aSession('old', {status: 'ended'}), aSession('live')];
		const handoffs = [aHandoff('failed', {source: 'live', state: 'pending', generation: null})];
		const notice = {text: 'No', hint: given, failed: true};
		const keymap = buildKeymap({resume: 'z', forget: 'F'});
		const state = stateWith({sessions, handoffs}, {size: {columns: 80, rows: 24}, notice, keymap});
		expect(
			drawFrame(applyPatch(state, {select: 'live'}).state)
				.split('\n')
				.at(-2)
				.trim(),
		).toBe(shown);
	},
);
