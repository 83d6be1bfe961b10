import {machine, median} from './measure.js';

export function printHeading() {
	console.log(`${machine()}\n\n| Measure | Forkline | Against | Ratio | At most | Holds |\n|---|---|---|---|---|---|`);
}

function formatMedian(values, unit) {
	const value = median(values);
	return `${value.toFixed(value < 10 ? 2 : 0)} ${unit}`;
}

/** `ours` and `theirs` have a value for each round. The ratio is the median of the rounds' own ratios. */
export function printRow(measure, [ours, theirs], {against, unit = 'ms', atMost}) {
	const ratio = median(ours.map((value, round) => value / theirs[round]));
	const figures = [formatMedian(ours, unit), `${formatMedian(theirs, unit)}, ${against}`];
	const cells = [measure, ...figures, ratio.toFixed(2), atMost, ratio <= atMost ? 'yes' : 'no'];
	console.log(`| ${cells.join(' | ')} |`);
}
