import {waitForMessage} from '../../features/messages/send.js';
import type {Message} from '../../model/messages/message.js';
import type {Project} from '../../store/project.js';
import {messageView} from '../../tracker/views.js';
import {printSent} from './message-text.js';
import {defaultTimeout, type WaitOptions} from './options.js';

/** Prints a message that was queued, after its receipt if that is to be waited for. */
export async function finishSending(project: Project, sent: Message, {wait, timeout = defaultTimeout}: WaitOptions) {
	await printSent(messageView(wait ? await waitForMessage(project, sent.id, timeout) : sent));
}
