import {writeFileSync} from 'node:fs';
import {join} from 'node:path';
import {makeFolder, remove, tryStat} from '../../system/files.js';
import {isWithin} from '../../text/time.js';

const inboxPath = (store: string, run: string, name: string) => join(store, 'inbox', run, name);

/** Claude Code watches this file, and runs the hook that delivers messages when it changes. */
export const bellPath = (store: string, run: string) => inboxPath(store, run, 'bell');

export const deliveryLock = (store: string, run: string) => inboxPath(store, run, 'courier');

function touch(store: string, run: string, name: string): void {
	makeFolder(inboxPath(store, run, ''));
	writeFileSync(inboxPath(store, run, name), `${Date.now()}\n`, {mode: 0o600});
}

export const ring = (store: string, run: string) => touch(store, run, 'bell');

export const rangLately = (store: string, run: string) =>
	isWithin(3000, Math.floor(tryStat(bellPath(store, run))?.mtimeMs ?? 0), Date.now());

/** The flag is up whenever a message may be queued. It lets a hook skip the log with one `stat`. */
export const raiseFlag = (store: string, run: string) => touch(store, run, 'flag');
export const lowerFlag = (store: string, run: string) => remove(inboxPath(store, run, 'flag'));
export const isFlagUp = (store: string, run: string) => tryStat(inboxPath(store, run, 'flag')) !== undefined;

/** Whether the hook that claimed the last batch lived to print it. */
export const wasHandedOver = (store: string, run: string) => tryStat(inboxPath(store, run, 'handed')) !== undefined;
export const setHandedOver = (store: string, run: string, handed: boolean) =>
	handed ? touch(store, run, 'handed') : remove(inboxPath(store, run, 'handed'));

/** Asks for a turn that carries no message: the one after an auto-clear. */
export const askWake = (store: string, run: string) => touch(store, run, 'wake');
export const isWakeAsked = (store: string, run: string) => tryStat(inboxPath(store, run, 'wake')) !== undefined;
export const dropWake = (store: string, run: string) => remove(inboxPath(store, run, 'wake'));

/** Something that the model has not answered is in the conversation, so the next turn may deliver it. */
export const hasUnanswered = (store: string, run: string) => tryStat(inboxPath(store, run, 'unanswered')) !== undefined;
export const setUnanswered = (store: string, run: string, isThere: boolean) =>
	isThere ? touch(store, run, 'unanswered') : remove(inboxPath(store, run, 'unanswered'));

export const removeInbox = (store: string, run: string) => remove(inboxPath(store, run, ''));
