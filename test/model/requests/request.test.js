import {readdirSync} from 'node:fs';
import {expect, test} from 'vitest';
import {
	leaveAnswer,
	markShown,
	publishRequest,
	readLeftAnswer,
	requestsFolder,
	wasShown,
	withdrawRequest,
} from '../../../source/model/requests/request.js';
import {scratchFolder} from '../../support/scratch.js';

test('a request that is shown or answered just as its hook withdraws it leaves no file', () => {
	const store = scratchFolder();
	const request = {session: 'aaaaaaaa', id: 'bbbbbbbb'};
	const additions = [() => markShown(store, request), () => leaveAnswer(store, request, {kind: 'allow'})];
	publishRequest(store, request, '{}');
	for (const add of additions) add();
	expect([wasShown(store, request), readLeftAnswer(store, request)]).toEqual([true, {kind: 'allow'}]);

	withdrawRequest(store, request);
	for (const add of additions) {
		add();
		expect(readdirSync(requestsFolder(store))).toEqual([]);
	}
});
