// Another computer, a reboot and a change of name are simulated by editing the record of a real process.
import {spawn} from 'node:child_process';
import {readdirSync, writeFileSync} from 'node:fs';
import {join} from 'node:path';
import {beforeEach, describe, expect, onTestFinished, test, vi} from 'vitest';
import {readJournal, record} from '../../source/model/journal.js';
import {readStatusOfPid, writeRunStatus} from '../../source/model/sessions/run-status.js';
import {markDown} from '../../source/system/computer.js';
import {writeWhole} from '../../source/system/files.js';
import {adviseOnLock, tryLock} from '../../source/system/lock.js';
import {findOtherComputer, findProcess, isAlive, signal, thisProcess} from '../../source/system/process.js';
import {identify} from '../../source/tracker/identify.js';
import {readRunningCache, runningCachePath} from '../../source/tracker/running-cache.js';
import {scratchFolder} from '../support/scratch.js';

beforeEach(() => {
	vi.stubEnv('FORKLINE_HOME', scratchFolder());
	return () => vi.unstubAllEnvs();
});

/** This process, as if it had started a minute into another boot. */
function ofAnotherBoot(computer) {
	const own = thisProcess();
	return {...own, started: 'aaaaaaaa.6000', computer: {...own.computer, ...computer}};
}

const longAgo = () => thisProcess().computer.bootedAt - 3600;
const onBirch = () => ofAnotherBoot({name: 'birch'});

describe.runIf(process.platform === 'linux')('a process of another boot', () => {
	test.each([
		['this computer before a reboot', () => ({bootedAt: longAgo()}), undefined],
		['the same, with a clock that has since been set back', () => ({}), undefined],
		['this computer under its name on another network', () => ({name: 'cafe-7', bootedAt: longAgo()}), undefined],
		['a clone that ran during this boot', () => ({name: 'birch'}), 'birch'],
	])('on %s', (_, describeComputer, name) => {
		const known = ofAnotherBoot(describeComputer());
		expect([findOtherComputer(known), isAlive(known)]).toEqual([name, name !== undefined]);
	});

	test.runIf(thisProcess().computer.id)(
		'with another machine id is elsewhere, however old and whatever its name',
		() => {
			const {name} = thisProcess().computer;
			expect(findOtherComputer(ofAnotherBoot({id: 'other', bootedAt: longAgo()}))).toBe(name);
		},
	);

	test('is not confused with one of this boot that started under another name', () => {
		const child = spawn('sleep', ['600']);
		onTestFinished(() => child.kill());
		const own = findProcess(child.pid);
		const known = {...own, namespace: own.namespace.replace(/@.*/, '@cafe-7'), computer: {name: 'cafe-7'}};
		expect([findOtherComputer(known), isAlive(known)]).toEqual([undefined, true]);
	});

	test('gets no signal from another computer', () => {
		expect(() => signal(onBirch(), 'SIGCONT')).toThrow('on the computer birch');
	});

	test('keeps its lock until its computer is said to be down', () => {
		const folder = scratchFolder();
		const release = tryLock(folder);
		const [own] = readdirSync(folder);
		release();
		const {started, computer} = thisProcess();
		const ticket = own.replace(started, 'aaaaaaaa.6000').replace(`~${computer.name}~`, '~birch~');
		writeFileSync(join(folder, ticket), '');
		expect(tryLock(folder)).toBeUndefined();
		expect(readdirSync(folder)).toEqual([ticket]);
		expect(adviseOnLock(folder)).toContain('forkline doctor --down birch');
		markDown('birch');
		expect(tryLock(folder)).toBeTypeOf('function');
		expect(() => markDown(computer.name)).toThrow('is this computer');
	});

	test('shares neither its run, its status nor its cached list with a process of the same pid here', () => {
		const project = {root: scratchFolder(), store: scratchFolder()};
		const see = (process, id) => {
			const sighting = {process, conversation: {id}, cwd: project.root, hooked: true};
			const {session, run, facts} = identify(readJournal(project), sighting);
			record(project, ...facts);
			writeRunStatus(project.store, {v: 1, run, session, conversation: id, process, status: 'idle', prompted: false});
		};
		see(onBirch(), 'there');
		expect(readStatusOfPid(project.store, process.pid)).toBeUndefined();
		see(thisProcess(), 'here');
		expect(Object.keys(readJournal(project).runs)).toHaveLength(2);
		expect(readStatusOfPid(project.store, process.pid).conversation).toBe('here');

		const list = {v: 1, at: Date.now(), processes: [], accounts: [], listedBy: thisProcess()};
		writeWhole(runningCachePath(project), JSON.stringify(list));
		expect(readRunningCache(project)).toEqual(list);
		writeWhole(runningCachePath(project), JSON.stringify({...list, listedBy: onBirch()}));
		expect(readRunningCache(project)).toBeUndefined();
	});
});
