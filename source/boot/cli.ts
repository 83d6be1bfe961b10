#!/usr/bin/env node
import {runCommands} from './load-program.js';

void runCommands(process.argv.slice(2));
