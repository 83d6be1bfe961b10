// A `through` command for far.js: `node delay.js MILLISECONDS SSHD…` holds back all bytes that long, in each direction.
import {spawn} from 'node:child_process';

const [delay, command, ...args] = process.argv.slice(2);
const later = step => setTimeout(step, Number(delay));
const server = spawn(command, args, {stdio: ['pipe', 'pipe', 'inherit']});

function pass(from, to) {
	from.on('data', chunk => later(() => to.write(chunk)));
	from.on('end', () => later(() => to.end()));
	to.on('error', () => process.exit(1));
}

pass(process.stdin, server.stdin);
pass(server.stdout, process.stdout);
server.on('close', () => later(() => process.exit(0)));
