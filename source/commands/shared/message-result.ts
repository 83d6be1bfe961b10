import {waitForMessage} from '../../features/messages/wait.js';
import type {Message} from '../../model/messages/message.js';
import type {Project} from '../../store/project.js';
import {messageView} from '../../tracker/views.js';
import {messageState} from '../../wording/states.js';
import {defaultTimeout, type WaitOptions} from './options.js';
import {print} from './output.js';

/** Prints a message that was queued, after its receipt if that is to be waited for. */
export async function finishSending(project: Project, sent: Message, {wait, timeout = defaultTimeout}: WaitOptions) {
	const message = messageView(wait ? await waitForMessage(project, sent.id, timeout) : sent);
	await print({message}, `Message ${message.id}: ${messageState(message)}`);
}
