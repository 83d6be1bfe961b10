import type {FarMessageView} from '../../api/outbox/message-view.js';
import {clock} from '../../text/time.js';
import type {MessageView} from '../../tracker/views.js';
import {messageState} from '../../wording/states.js';
import {print} from './output.js';
import {table} from './table.js';

type Listed = FarMessageView | (MessageView & {toName: string});

const describeState = ({state, ...message}: MessageView | FarMessageView) =>
	state === 'unknown' ? state : messageState({...message, state});

export const printSent = (message: MessageView | FarMessageView) =>
	print({message}, `Message ${message.id}: ${describeState(message)}`);

function row(message: Listed): string[] {
	const {id, queuedAt, from, machine, toName, state, reason, text} = message;
	const standing = reason ? `${state}: ${reason}` : describeState(message);
	return [
		id,
		clock(queuedAt, Date.now()),
		`${from} → ${machine ? `${machine}:` : ''}${toName}`,
		state === 'unknown' ? `${standing}; \`forkline retry ${id}\` settles it` : standing,
		text,
	];
}

export const printMessages = (messages: Listed[]) =>
	print({messages}, () => table(messages.map(row), 'No messages. Send one with `forkline send <session> <text>`.'));
