// Stands in for ssh and a far Forkline. It answers each request with the text that a plan has for it.
const {appendFileSync, readFileSync} = require('node:fs');
const {createInterface} = require('node:readline');

const readPlan = () => JSON.parse(readFileSync(process.env.FAR_PLAN, 'utf8'));
const {noise = '', greeting = '\nforkline is serving\n', complaint, exitCode} = readPlan();
process.stdout.on('error', () => process.exit()).write(noise + greeting);
if (complaint) process.stderr.write(complaint, () => process.exit(exitCode));

createInterface({input: process.stdin}).on('line', line => {
	appendFileSync(`${process.env.FAR_PLAN}.asked`, `${line}\n`);
	const {id, method, operation} = JSON.parse(line);
	const reply = readPlan()[operation ?? method];
	if (reply?.raw) process.stdout.write(reply.raw.repeat(reply.times));
	else if (reply) process.stdout.write(`${JSON.stringify({id, ...reply})}\n`);
});
