import type {Command} from 'commander';
import * as check from './check.js';
import * as draft from './draft.js';
import * as history from './history.js';
import * as line from './line.js';
import * as pickup from './pickup.js';
import * as restore from './restore.js';
import * as show from './show.js';
import * as status from './status.js';
import * as track from './track.js';
import * as write from './write.js';

export function define(command: Command): void {
	command.description('write, judge and read handoff documents');
	const subcommands = {write, draft, check, status, pickup, show, history, line, track, restore};
	for (const [name, subcommand] of Object.entries(subcommands)) subcommand.define(command.command(name));
}
