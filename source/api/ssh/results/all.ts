import type * as z from 'zod/mini';
import type {OperationName, Output} from '../../operations.js';
import {carryResults} from './carry.js';
import {farResults} from './far.js';
import type {localOnly} from './fields.js';
import {forkResults} from './fork.js';
import {handoffResults} from './handoffs.js';
import {messageResults} from './messages.js';
import {readingResults} from './reading.js';
import {requestResults} from './requests.js';
import {sessionResults} from './sessions.js';
import {worktreeResults} from './worktrees.js';

/** What each operation may answer from another machine. Only a link loads these. */
export const results: {[Name in OperationName]: z.ZodMiniType<Output<Name>> | typeof localOnly} = {
	...sessionResults,
	...forkResults,
	...handoffResults,
	...messageResults,
	...worktreeResults,
	...readingResults,
	...requestResults,
	...carryResults,
	...farResults,
};
