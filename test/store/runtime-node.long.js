import {test} from 'vitest';
import {hosts} from '../support/app.js';
import {outliveNode} from '../support/lost-node.js';

test.each(hosts)('hooks, tools, workers and `forkline` outlive the Node that started the session, on %s', outliveNode);
