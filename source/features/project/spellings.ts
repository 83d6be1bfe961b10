// Joins the stores that one folder has under several spellings of its path. Nobody is asked, since the disk is sure.

import {renameSync, symlinkSync} from 'node:fs';
import {basename, join} from 'node:path';
import {changeJournal, type Fact, type Journal, record} from '../../model/journal.js';
import {freeName, takenNames} from '../../model/sessions/names.js';
import type {Session} from '../../model/sessions/session.js';
import {
	createStore,
	diskSpelling,
	listOtherSpellings,
	type Project,
	projectAt,
	readMarker,
	storePath,
} from '../../store/project.js';
import {attempt, listFolder, makeFolder, remove, tryStat} from '../../system/files.js';
import {stateHome} from '../../system/home.js';
import {newId} from '../../system/ids.js';
import {readLink} from '../../system/links.js';
import {withLock} from '../../system/lock.js';
import {isSameProcess} from '../../system/process.js';
import {mergeStore} from './merge-stores.js';

/** Stores wait here to be taken in, so that a join which was killed is finished by the next command. */
const waitingFolder = ({store}: Project) => join(store, 'joining');

/** The other store's name becomes a link, since live sessions know it by that name. */
function setAside(kept: Project, store: string): void {
	makeFolder(waitingFolder(kept));
	// A hook may make the folder anew between the two steps.
	while (tryStat(store) && !readLink(store)) {
		renameSync(store, join(waitingFolder(kept), newId()));
		attempt(() => symlinkSync(kept.store, store));
	}
}

/** Each store may have found the same conversation by itself, and given out the same name. */
function settleDoubles(journal: Journal): Fact[] {
	const sources = new Set(Object.values(journal.handoffs).map(({source}) => source));
	const isOnALine = ({id, handoff}: Session) => sources.has(id) || handoff !== undefined;
	const weigh = ({run, ended}: Session) => (run?.launcher ? 3 : run ? 2 : Number(ended !== undefined));
	const shown = Object.values(journal.sessions).filter(({hidden}) => !hidden);
	const taken = takenNames(journal);
	const holders = new Map<string, Session>();
	const names = new Set<string>();
	const facts: Fact[] = [];
	for (const session of shown.sort((one, other) => weigh(other) - weigh(one))) {
		const {id, run, conversations} = session;
		const conversation = conversations[0]?.id ?? id;
		const holder = holders.get(conversation);
		const isSameRun = isSameProcess(run?.process, holder?.run?.process);
		if (run && isSameRun) facts.push({type: 'run.ended', session: id, run: run.id, by: 'user'});
		if (holder && (!run || isSameRun) && !isOnALine(session)) {
			facts.push({type: 'session.hidden', session: id, hidden: true});
			continue;
		}
		const name = names.has(session.name) ? freeName(journal, session.name, taken) : session.name;
		if (name !== session.name) facts.push({type: 'session.renamed', session: id, name});
		holders.set(conversation, holder ?? session);
		names.add(name);
		taken.add(name);
	}
	return facts;
}

async function takeIn(kept: Project, aside: string): Promise<void> {
	const from = readMarker(aside)?.root;
	if (from && from !== kept.root && !tryStat(storePath(from))) symlinkSync(kept.store, storePath(from));
	await changeJournal(kept, () => {
		mergeStore(aside, kept.store);
		if (from) record(kept, {type: 'project.moved', from, to: kept.root});
	});
	await changeJournal(kept, journal => record(kept, ...settleDoubles(journal)));
	const backups = join(stateHome(), 'backups', `${basename(kept.store)}-${Date.now()}`);
	makeFolder(backups);
	renameSync(aside, join(backups, `joined-${basename(aside)}`));
}

/** Afterwards the project has one store, filed under the disk's own spelling. Open the project again. */
export async function joinSpellings(opened: Project): Promise<void> {
	const root = diskSpelling(opened.root);
	const kept = projectAt(root, storePath(root));
	const listStores = () => listOtherSpellings(root).map(other => projectAt(other, storePath(other)).store);
	if (listStores().length === 0 && listFolder(waitingFolder(kept)).length === 0) return;
	await withLock(join(stateHome(), 'locks', 'spellings'), async () => {
		// Another command may have joined them the other way round meanwhile.
		if ((readMarker(kept.store)?.root ?? root) !== root) return;
		createStore(kept);
		for (const store of listStores()) setAside(kept, store);
		for (const name of listFolder(waitingFolder(kept))) await takeIn(kept, join(waitingFolder(kept), name));
		remove(waitingFolder(kept));
	});
}
