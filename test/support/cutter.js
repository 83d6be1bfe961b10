// A `through` command for far.js, which cuts the link once a chosen number of bytes has passed in one direction.
// Run as a program, it is that command: `node cutter.js FOLDER SSHD…`.
import {spawn} from 'node:child_process';
import {existsSync, mkdirSync, readFileSync, renameSync, rmSync, writeFileSync} from 'node:fs';
import {join} from 'node:path';
import {fileURLToPath} from 'node:url';

const program = fileURLToPath(import.meta.url);

const sizeOf = path => (existsSync(path) ? Number(readFileSync(path, 'utf8')) : 0);

function writeWhole(path, text) {
	writeFileSync(`${path}.${process.pid}`, text);
	renameSync(`${path}.${process.pid}`, path);
}

/**
 * Give `through` to `addFar`. Bytes are those of ssh, counted over all connections: `out` to the far side and `back`
 * from it. To seed a cut, run the step once between `reset()` and `passed()`, then cut at a share of that count.
 */
export function makeCutter(world, name = 'cutter') {
	const folder = join(world.root, name);
	const path = file => join(folder, file);
	mkdirSync(folder, {recursive: true});
	function reset() {
		for (const file of ['plan', 'cut', 'down', 'out', 'back']) rmSync(path(file), {force: true});
	}
	return {
		through: [process.execPath, program, folder],
		/** Mends the link, forgets any planned cut, and counts from zero. */
		reset,
		passed: () => ({out: sizeOf(path('out')), back: sizeOf(path('back'))}),
		/** Cuts once, when `bytes` more have passed. With `staysDown`, no connection can be made until `reset()`. */
		cutAfter(direction, bytes, {staysDown = false} = {}) {
			reset();
			writeWhole(path('plan'), JSON.stringify({direction, bytes, staysDown}));
		},
		/** Cuts every connection, and lets none be made until `reset()`. */
		takeDown: () => writeWhole(path('down'), ''),
		hasCut: () => existsSync(path('cut')),
	};
}

function relay(folder, [command, ...args]) {
	const path = file => join(folder, file);
	if (existsSync(path('down'))) process.exit(1);
	const server = spawn(command, args, {stdio: ['pipe', 'pipe', 'inherit']});

	function pass(direction, from, to) {
		from.on('data', chunk => {
			if (existsSync(path('down'))) process.exit(1);
			const before = sizeOf(path(direction));
			const plan = existsSync(path('plan')) ? JSON.parse(readFileSync(path('plan'), 'utf8')) : undefined;
			const room = plan?.direction === direction ? Math.max(0, plan.bytes - before) : chunk.length;
			writeWhole(path(direction), String(before + Math.min(room, chunk.length)));
			if (room >= chunk.length) return void to.write(chunk);
			renameSync(path('plan'), path('cut'));
			if (plan.staysDown) writeWhole(path('down'), '');
			from.pause();
			// The server is not killed. It finds its pipes closed, as after a real cut.
			to.write(chunk.subarray(0, room), () => process.exit(1));
		});
		from.on('end', () => to.end());
		to.on('error', () => process.exit(1));
	}

	pass('out', process.stdin, server.stdin);
	pass('back', server.stdout, process.stdout);
	server.on('close', () => process.exit(0));
	setInterval(() => existsSync(path('down')) && process.exit(1), 100);
}

if (process.argv[1] === program) relay(process.argv[2], process.argv.slice(3));
