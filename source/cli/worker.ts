import {readSession} from '../model/find.js';
import {projectAt} from '../store/project.js';
import {orderSchema} from '../store/workers.js';
import {actFor} from '../tracker/who-is-calling.js';

/** The other side of `startWorker`. */
export async function runWorker(order: string): Promise<unknown> {
	const {root, store, work} = orderSchema.parse(JSON.parse(order));
	const project = projectAt(root, store);
	actFor({kind: 'shell'});
	switch (work.job) {
		case 'scribe':
			return (await import('../features/fork/scribe.js')).runScribe(project, work.handoff, work.open);
		case 'carry':
			return (await import('../features/fork/transfer/carrier.js')).runCarrier(project, work.handoff);
		case 'autoclear':
			return (await import('../features/autoclear/clear.js')).runAutoclear(project, work.session, work.savedAt);
		case 'autoclear-test': {
			const {testInSession} = await import('../features/autoclear/test.js');
			return testInSession(project, readSession(project, work.session), work.askedAt);
		}
		case 'receipts':
			return (await import('../tracker/watch-receipts.js')).watchReceipts(project, work.session);
		case 'courier':
			return (await import('../features/messages/enqueue.js')).enqueueMessages(project, work.run);
		case 'attention':
			return (await import('../features/attention/settle.js')).settleAttention(project, work.session);
		case 'past':
			return (await import('../features/sessions/import-past.js')).importPast(project);
		case 'stop-source':
			return (await import('../features/fork/stop-source.js')).stopSource(project, work.handoff);
	}
}
