import {stripVTControlCharacters} from 'node:util';

/** One line, with the place in the tests and the start of what went wrong. */
function describeFailure(name, [{message, stacks = []}]) {
	const places = stacks.map(({file, line}) => `${file.replace(/.*\/test\//, '')}:${line}`).slice(0, 4);
	return `Failed: ${name} (${places.join(' ')}): ${stripVTControlCharacters(message)
		.replace(/[\s─]+/g, ' ')
		.slice(0, 1500)}`;
}

/** Ends a run with a line for each failure, and the counts. A file that could not load, or an error outside any test, is a failure too. */
export default class CountReporter {
	onTestRunEnd(modules, errors) {
		const tests = modules.flatMap(module => [...module.children.allTests()]);
		const having = state => tests.filter(test => test.result().state === state);
		const failures = [
			...having('failed').map(test => describeFailure(test.fullName, test.result().errors)),
			...modules.filter(each => each.errors().length > 0).map(each => describeFailure(each.moduleId, each.errors())),
			...errors.map(error => describeFailure('outside any test', [error])),
		];
		const skipped = having('skipped').length > 0 ? `, ${having('skipped').length} skipped` : '';
		const counts = `${having('passed').length} passed, ${failures.length} failed${skipped}`;
		process.once('exit', () => console.log([...failures, counts].join('\n')));
	}
}
