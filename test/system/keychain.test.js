import {expect, onTestFinished, test} from 'vitest';
import {decideActivity} from '../../source/model/sessions/status.js';

test.each([
	['darwin', /\/login.*`security unlock-keychain`.*`claude setup-token`/],
	['linux', /^sign-in: run \/login in it$/],
])('on a simulated %s, a session that is signed out says %s', (value, advice) => {
	const own = Object.getOwnPropertyDescriptor(process, 'platform');
	Object.defineProperty(process, 'platform', {value});
	onTestFinished(() => Object.defineProperty(process, 'platform', own));
	expect(decideActivity({}, {signedOut: true, at: 1}, undefined, 2).waitingFor).toMatch(advice);
});
