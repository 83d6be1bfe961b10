import {keptHandoffs} from '../model/find.js';
import {readJournal} from '../model/journal.js';
import {readMessages} from '../model/messages/log.js';
import type {Message} from '../model/messages/message.js';
import type {Session} from '../model/sessions/session.js';
import type {Project} from '../store/project.js';
import {readRunningCache} from './running-cache.js';
import {type HandoffView, handoffView, type MessageView, messageView, type SessionView, sessionView} from './views.js';

// The screen asks often. A record that has not changed is the same object, so its view is made once.
const endedViews = new WeakMap<Session, SessionView>();
const messageViews = new WeakMap<Message, MessageView>();

function remember<Key extends object, View>(views: WeakMap<Key, View>, key: Key, make: () => View): View {
	const view = views.get(key) ?? make();
	views.set(key, view);
	return view;
}

export function listSessions(project: Project, journal = readJournal(project)): SessionView[] {
	const cache = readRunningCache(project);
	return Object.values(journal.sessions).map(session =>
		session.run
			? sessionView(project, session, cache)
			: remember(endedViews, session, () => sessionView(project, session)),
	);
}

export function listHandoffs(project: Project, journal = readJournal(project)): HandoffView[] {
	return keptHandoffs(journal).map(handoff => handoffView(project, journal, handoff));
}

export function listMessages(project: Project): MessageView[] {
	const messages = Object.values(readMessages(project).messages);
	return messages.map(message => remember(messageViews, message, () => messageView(message)));
}
