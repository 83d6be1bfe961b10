/** Ends a run with one plain line. A file that could not load, or an error outside any test, counts as a failure. */
export default class CountReporter {
	onTestRunEnd(modules, errors) {
		const tests = modules.flatMap(module => [...module.children.allTests()]);
		const counted = state => tests.filter(test => test.result().state === state).length;
		const broken = modules.filter(module => module.errors().length > 0).length + errors.length;
		const skipped = counted('skipped') > 0 ? `, ${counted('skipped')} skipped` : '';
		process.once('exit', () =>
			console.log(`${counted('passed')} passed, ${counted('failed') + broken} failed${skipped}`),
		);
	}
}
