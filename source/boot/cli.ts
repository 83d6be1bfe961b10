#!/usr/bin/env node
import {loadCommands} from './load-program.js';

const args = process.argv.slice(2);

void loadCommands(args).main(args);
