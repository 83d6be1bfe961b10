// The table of operations, and what the ways in take for granted of each.
import {readFileSync} from 'node:fs';
import {join} from 'node:path';
import {expect, test} from 'vitest';
import {listFields} from '../source/operation.js';
import {commands, operations, tools} from '../source/operations.js';
import {filesUnder} from './support/files.js';
import {checkout} from './support/world.js';

const all = await Promise.all(Object.values(operations).map(load => load()));
const offeredTo = wayIn => all.filter(each => each.offeredTo.includes(wayIn));
const names = list => list.map(({name}) => name);

test('each operation is filed under its name, and where it is offered', () => {
	expect(names(all)).toEqual(Object.keys(operations));
	expect(names(offeredTo('shell'))).toEqual(Object.values(commands).flatMap(Object.keys));
	expect(names(offeredTo('agent'))).toEqual(Object.keys(tools));
});

test('a command has its text, and what another machine may answer has a schema', () => {
	expect(names(offeredTo('shell').filter(each => !each.text && !each.shell))).toEqual([]);
	expect(names(offeredTo('remote').filter(each => !each.output?.()))).toEqual([]);
});

test('an agent is offered nothing that destroys, and no way to answer a request', () => {
	expect(names(offeredTo('agent').filter(({effect, name}) => effect === 'destroys' || /answer/i.test(name)))).toEqual(
		[],
	);
});

test('what destroys asks first', () => {
	const destroying = all.filter(({effect}) => effect === 'destroys');
	expect(names(destroying.filter(each => each.question && 'agreed' in each.input.shape))).toEqual(names(destroying));
});

test("each hint's step is a command, with flags that it has", () => {
	const code = filesUnder(join(checkout, 'source')).map(path => readFileSync(path, 'utf8'));
	const steps = [...code.join('\n').matchAll(/\b(?:runStep|keyStep|step)\('([^']+)'(?:, \{([^}]*)\})?/g)];
	expect(steps.length).toBeGreaterThan(50);
	for (const [whole, name, input = ''] of steps) {
		const command = offeredTo('shell').find(each => each.name === name);
		const flags = command && listFields(command).flatMap(({syntax = ''}) => syntax.split(/,? /));
		expect(flags, whole).toEqual(expect.arrayContaining(input.match(/--[\w-]+/g) ?? []));
	}
});
