import {join} from 'node:path';
import {expect, test} from 'vitest';
import {readJournal, record} from '../../source/model/journal.js';
import {thisProcess} from '../../source/system/process.js';
import {identify} from '../../source/tracker/identify.js';
import {observe} from '../../source/tracker/observe.js';
import {scratchFolder} from '../support/scratch.js';

test.each([
	['a hook', {hooked: true, title: 'Begin. (Branch)'}],
	['the list', {hooked: false, title: 'tax'}],
])("a branch that %s shows first keeps its name while the list still has its source's title", async (_, first) => {
	const store = scratchFolder();
	const project = {root: join(store, 'shop'), store};
	function sight(id, more) {
		const sighting = {process: thisProcess(), conversation: {id}, cwd: store, ...more};
		const {session, facts} = identify(readJournal(project), sighting);
		record(project, ...facts);
		return session;
	}
	sight('11111111-1111-4111-8111-111111111111', {hooked: first.hooked, title: 'tax'});
	const branch = sight('22222222-2222-4222-8222-222222222222', {...first, switchedBy: 'branch'});

	const names = [];
	for (const title of ['tax', 'Begin. (Branch)', 'tax', 'rounding']) {
		await observe(project, branch, {title, isNamedByUser: true});
		names.push(readJournal(project).sessions[branch].name);
	}
	expect(names).toEqual(['tax-2', 'tax-2', 'tax-2', 'rounding']);
});
