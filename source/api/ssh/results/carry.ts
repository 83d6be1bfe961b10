import type {carryOperations} from '../../operations/carry.js';
import {localOnly, resultsOf} from '../fields.js';

export const carryResults = resultsOf<typeof carryOperations>()({
	forkAcross: localOnly,
	openAcross: localOnly,
	retryAcross: localOnly,
});
