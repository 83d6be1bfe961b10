import {cpus, totalmem} from 'node:os';

export const median = values => values.toSorted((one, other) => one - other)[Math.floor(values.length / 2)];

export async function timed(step) {
	const start = performance.now();
	await step();
	return performance.now() - start;
}

/** Runs each side in turn, after a warm-up, so that a machine that drifts treats them alike. Gives each one's values. */
export async function inTurn(rounds, ...sides) {
	const results = sides.map(() => []);
	for (let round = 0; round <= rounds; round++) {
		for (const [index, side] of sides.entries()) results[index].push(await side());
	}
	return results.map(values => values.slice(1));
}

export const machine = () =>
	`${cpus().length} cores of ${cpus()[0].model}, ${Math.round(totalmem() / 2 ** 30)} GiB, Node ${process.version}`;
