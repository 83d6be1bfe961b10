import {execFileSync} from 'node:child_process';

/** The processes of a world whose command line has this text, as `{pid, args}`. */
export function findProcesses(world, text) {
	const rows = execFileSync('ps', ['-A', '-ww', '-o', 'pid=', '-o', 'args='], {encoding: 'utf8'}).split('\n');
	const ours = rows.filter(row => row.includes(`${world.root}/`) && row.includes(text));
	return ours.map(row => ({pid: Number.parseInt(row, 10), args: row}));
}

/** The pid of the process that follows the other machines for the screen on this terminal. */
export async function findKeeper(screen) {
	const parent = await screen.format('#{pane_pid}');
	return Number(execFileSync('pgrep', ['-P', parent, '-f', 'follow-machines'], {encoding: 'utf8'}));
}

export function isRunning(pid) {
	try {
		return !execFileSync('ps', ['-o', 'stat=', '-p', String(pid)], {encoding: 'utf8'}).startsWith('Z');
	} catch {
		return false;
	}
}

/** With `LOOK=1`, prints the screen, for whoever wants to see a story. */
export async function look(screen) {
	if (process.env.LOOK) console.log(await screen.text());
}

/** Walks down the list from its top, until the cursor is on the row of this name. */
export async function selectRow(screen, name) {
	await screen.sees(` ${name} `);
	await screen.type('g');
	const rows = (await screen.sees(/┌ Sessions.*\n│❯/, ` ${name} `)).split('\n').slice(2);
	await screen.type('j'.repeat(rows.findIndex(row => row.slice(0, 40).includes(` ${name} `))) || 'g');
	await screen.sees(new RegExp(`│❯.{1,12} ${name} `));
}
