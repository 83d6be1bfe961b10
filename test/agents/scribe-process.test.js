import {expect, onTestFinished, test, vi} from 'vitest';
import {spawnScribe} from '../../source/agents/scribe-process.js';

test("a scribe's twenty minutes do not count the time that the machine slept", async () => {
	vi.useFakeTimers({toFake: ['setTimeout', 'setInterval', 'clearInterval']});
	onTestFinished(() => vi.useRealTimers());
	const scribe = spawnScribe({program: '/bin/cat', args: [], cwd: '/', environment: {}});
	onTestFinished(() => scribe.end(() => ''));
	async function echo() {
		scribe.send({isThere: true});
		return (await scribe.readLines().next()).value;
	}

	// As on waking: the clock has moved on, and each timer that is due fires once.
	setTimeout.clock.jump(8 * 60 * 60_000);
	vi.advanceTimersByTime(19 * 60_000);
	expect(await echo()).toBe('{"isThere":true}');
	vi.advanceTimersByTime(60_000);
	expect(await echo()).toBeUndefined();
	expect(await scribe.end(() => '')).toBe('it took over 20 minutes');
});
