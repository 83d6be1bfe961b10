import type {Command} from 'commander';
import {orderSchema} from '../actions/worker.js';
import {projectAt} from '../store/project.js';
import {findSession} from '../tracker/find.js';
import {readJournal} from '../tracker/journal.js';

/** Not for users: the far side of `startWorker`. */
export function define(command: Command): void {
	command.argument('<order>').action(async (order: string) => {
		const {root, store, work} = orderSchema.parse(JSON.parse(order));
		const project = projectAt(root, store);
		switch (work.job) {
			case 'scribe':
				return (await import('../actions/scribe.js')).runScribe(project, work.handoff, work.open);
			case 'autoclear':
				return (await import('../actions/autoclear.js')).runAutoclear(project, work.session, work.savedAt);
			case 'autoclear-test': {
				const {testInSession} = await import('../actions/autoclear-setup.js');
				return void (await testInSession(project, findSession(readJournal(project), work.session), work.askedAt));
			}
			case 'past':
				return (await import('../actions/past.js')).importPast(project);
			case 'stop-source':
				return (await import('../actions/stop.js')).stopSource(project, work.handoff);
		}
	});
}
