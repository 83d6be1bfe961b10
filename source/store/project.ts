import {accessSync, constants, lstatSync, realpathSync, statSync} from 'node:fs';
import {basename, join} from 'node:path';
import * as z from 'zod/mini';
import {ForklineError} from '../errors.js';
import {findCheckout, findRepository, isCheckoutOf} from '../git/checkout.js';
import {attempt, listFolder, readJson, tryStat, writeWhole} from '../system/files.js';
import {stateHome} from '../system/home.js';
import {adviseOnLock, tryLock, withLock} from '../system/lock.js';
import {waitUntil} from '../system/wait.js';
import {hour} from '../text/time.js';

export const storeFormat = 1;

export type Project = {
	/** The real path of the main checkout; outside git, of the folder. */
	root: string;
	/** This project's folder in the state folder. */
	store: string;
};

const versionSchema = z.object({v: z.number()});
const markerSchema = z.object({
	v: z.number(),
	root: z.string(),
	inode: z.optional(z.number()),
	born: z.optional(z.number()),
});

export const projectsFolder = () => join(stateHome(), 'projects');

export const readMarker = (store: string) => readJson(join(store, 'project.json'), markerSchema);

/** A readable name and an FNV-1a hash of the path. Loading node:crypto would cost every hook several milliseconds. */
export function folderKey(root: string): string {
	let hash = 0xcbf29ce484222325n;
	for (const byte of Buffer.from(root)) hash = BigInt.asUintN(64, (hash ^ BigInt(byte)) * 0x100000001b3n);
	const name = basename(root).replace(/\W+/g, '_').slice(0, 32);
	return `${name}-${hash.toString(16).padStart(16, '0')}`;
}

export function refuseNewerFormat(path: string, found: number): void {
	if (found <= storeFormat) return;
	throw new ForklineError(
		'newer-format',
		`${path} has format ${found}, and this Forkline reads up to ${storeFormat}`,
		'upgrade Forkline; nothing was changed',
	);
}

/** The projects that this process has opened. Redaction knows the secrets of each, whichever part asks for it. */
export const openedRoots = new Set<string>();

/** A project that is only listed. It counts as opened once its journal is read. */
function listedProject(root: string, store: string): Project {
	const marker = readJson(join(store, 'project.json'), versionSchema);
	if (marker) refuseNewerFormat(store, marker.v);
	return {root, store};
}

export function projectAt(root: string, store: string): Project {
	openedRoots.add(root);
	return listedProject(root, store);
}

export const storePath = (root: string) => join(projectsFolder(), folderKey(root));

const hasStore = (root: string) => readMarker(storePath(root))?.root === root;

export const listMarkers = () =>
	listFolder(projectsFolder()).flatMap(name => readMarker(join(projectsFolder(), name)) ?? []);

/**
 * The roots that a repository has stores under. Where its git folder is not its checkout's `.git`, the first release
 * filed its linked worktrees under that git folder; and git may not record where the checkout is.
 */
export function listStoredRoots(shared: string): string[] {
	const roots = new Set(listMarkers().map(({root}) => root));
	return [...roots].filter(root => root === shared || isCheckoutOf(root, shared));
}

const foldSpelling = (path: string) => path.normalize().toLowerCase();

/** A path as the disk spells it. A Mac's disk also takes other letter cases, and other encodings of an accent. */
export function diskSpelling(path: string): string {
	const real = attempt(() => realpathSync.native(path));
	return real && foldSpelling(real) === foldSpelling(path) ? real : path;
}

/** The roots with a store that are other spellings of this one. On many disks those are other folders, so the disk is asked. */
export function listOtherSpellings(root: string): string[] {
	const identify = (path: string) => attempt(() => statSync(path, {bigint: true}));
	const own = identify(root);
	const isSameFolder = (other: typeof own) => own !== undefined && other?.dev === own.dev && other.ino === own.ino;
	const alike = listMarkers().filter(each => each.root !== root && foldSpelling(each.root) === foldSpelling(root));
	return [...new Set(alike.map(each => each.root))].filter(each => isSameFolder(identify(each)));
}

/** The main checkout; but a repository that has a store already keeps the root that the store is filed under. */
export function findProjectRoot(cwd: string): string {
	const root = diskSpelling(findMainRoot(realpathSync(cwd)));
	return hasStore(root) ? root : (listOtherSpellings(root).find(hasStore) ?? root);
}

function findMainRoot(folder: string): string {
	const repository = findRepository(folder);
	if (!repository) return folder;
	const {main, shared} = repository;
	const isLinked = findCheckout(folder)?.top !== main;
	if (!isLinked && shared === join(main, '.git')) return main;
	// While there are two stores, each is opened from where it was filled.
	const usual = isLinked ? [shared, main] : [main, shared];
	return usual.find(hasStore) ?? listStoredRoots(shared)[0] ?? main;
}

/** Opening creates nothing: a project has a store from its first record on. */
export function openProject(cwd: string = process.cwd()): Project {
	const root = findProjectRoot(cwd);
	return projectAt(root, storePath(root));
}

/** The marker says which folder a store belongs to. The inode and birth time identify that folder after a move. */
export function writeMarker({root, store}: Project): void {
	const stat = tryStat(root);
	const marker = {v: storeFormat, root, inode: stat?.ino, born: stat?.birthtimeMs};
	writeWhole(join(store, 'project.json'), JSON.stringify(marker), {durable: true});
}

export function createStore(project: Project): void {
	if (!readMarker(project.store)) writeMarker(project);
}

/** Runs a read-then-write step while no other process can run one under the same name. */
export function exclusively<T>(project: Project, name: string, step: () => T | Promise<T>): Promise<T> {
	return withLock(join(project.store, 'locks', name), step);
}

/** A step goes on after its link has been cut, so its retry waits for it. That may take as long as a worktree's set-up. */
export async function oneAtATime<T>(project: Project, id: string, step: () => Promise<T>): Promise<T> {
	const folder = join(project.store, 'locks', `carry-${id}`);
	const release = await waitUntil(() => tryLock(folder), hour, 30 + Math.random() * 40);
	if (!release)
		throw new ForklineError(
			'busy',
			`another process has worked on ${id} for an hour`,
			adviseOnLock(folder, 'try again'),
		);
	return step().finally(release);
}

/** Gives the project of a folder its store, with which it is listed among the others. Nothing is written in the folder. */
export function addProject(folder: string): Project {
	const stat = statSync(folder, {throwIfNoEntry: false});
	if (!stat) throw new ForklineError('not-found', `there is no folder ${folder}`, 'check the path');
	if (!stat.isDirectory())
		throw new ForklineError('not-a-folder', `${folder} is a file`, 'name the folder that holds it');
	accessSync(folder, constants.R_OK | constants.X_OK);
	const project = openProject(folder);
	createStore(project);
	return project;
}

/** Every project that has a store on this machine. A link is the second name of one that has moved. */
export function allProjects(): Project[] {
	return listFolder(projectsFolder()).flatMap(name => {
		const store = join(projectsFolder(), name);
		const root = lstatSync(store).isSymbolicLink() ? undefined : readMarker(store)?.root;
		return (root && attempt(() => listedProject(root, store))) || [];
	});
}
