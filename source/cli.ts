#!/usr/bin/env node
import {loadProgram} from './boot/program-loader.js';
import {stateHome} from './system/home.js';

const args = process.argv.slice(2);
const name = args.length === 0 ? 'screen' : (args.find(argument => argument !== '--json') ?? 'list');
// Other commands borrow the cache of `list`, so that one that only reads writes nothing.
const isCommon = ['screen', 'list', 'new', 'open', 'send', 'fork', 'mcp'].includes(name);

void loadProgram('commands', process.env.FORKLINE_PLUGIN_STATE || stateHome(), isCommon ? name : 'list', isCommon).main(
	args,
);
