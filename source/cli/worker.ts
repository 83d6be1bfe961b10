import {notifyWhenAway} from '../features/attention/notify-command.js';
import {settleAttention} from '../features/attention/settle.js';
import {runAutoclear} from '../features/autoclear/clear.js';
import {testInSession} from '../features/autoclear/test.js';
import {handOff} from '../features/context/hand-off.js';
import {prepareRestoring} from '../features/context/restore-text.js';
import {runScribe} from '../features/fork/scribe.js';
import {stopSource} from '../features/fork/stop-source.js';
import {runCarrier} from '../features/fork/transfer/carrier.js';
import {enqueueMessages} from '../features/messages/enqueue.js';
import {importOtherProjects, importPast} from '../features/sessions/import-past.js';
import {lookAtNamedRemotes} from '../features/share/look.js';
import {readSession} from '../model/find.js';
import {projectAt} from '../store/project.js';
import {orderSchema} from '../store/workers.js';
import {watchReceipts} from '../tracker/watch-receipts.js';
import {actFor} from '../tracker/who-is-calling.js';

/** The other side of `startWorker`. */
export async function runWorker(order: string): Promise<unknown> {
	const {root, store, work} = orderSchema.parse(JSON.parse(order));
	const project = projectAt(root, store);
	actFor({kind: 'shell'});
	switch (work.job) {
		case 'scribe':
			return runScribe(project, work.handoff, work.open);
		case 'carry':
			return runCarrier(project, work.handoff);
		case 'autoclear':
			return runAutoclear(project, work.session, work.savedAt);
		case 'autoclear-test': {
			return testInSession(project, readSession(project, work.session), work.askedAt);
		}
		case 'receipts':
			return watchReceipts(project, work.session);
		case 'courier':
			return enqueueMessages(project, work.run);
		case 'attention':
			return settleAttention(project, work.session);
		case 'restore':
			return prepareRestoring(project, work.run, work.parts);
		case 'hand-off':
			return handOff(project, work);
		case 'notify':
			return notifyWhenAway(project, work);
		case 'projects':
			return importOtherProjects();
		case 'shares':
			return lookAtNamedRemotes(project);
		case 'past':
			return importPast(project);
		case 'stop-source':
			return stopSource(project, work.handoff);
	}
}
