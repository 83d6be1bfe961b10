// Secrets that are known by the block that they stand in: a table's column, or the data of a Kubernetes Secret.
import {matchAt} from './assignments.js';
import {isNoValue, looksGenerated} from './harmless.js';
import {isMixed} from './judge-value.js';
import type {Secret} from './named-values.js';
import {judgeName} from './names.js';

const tableHeader =
	/(?<mark>[|,\t│])[ *"]{0,40}(?:password|passwd|(?:api|access|secret)[ _]?(?:key|token)|secret|token)[ *"]{0,40}(?:\k<mark>[^\n]{0,300})?\r?$/gim;

/** A column of a table or a CSV file whose heading is a secret's name. */
export function* findInColumns(text: string): Generator<Secret> {
	let position = 0;
	for (let header = matchAt(tableHeader, text, 0); header; header = matchAt(tableHeader, text, position)) {
		const mark = header.groups?.mark ?? '';
		const lead = text.slice(Math.max(0, header.index - 300), header.index);
		const kinds = (lead.slice(lead.lastIndexOf('\n') + 1) + header[0])
			.split(mark)
			.map(cell => (/^[\w *"\r]*$/.test(cell) ? judgeName(cell) : undefined));
		position = header.index + header[0].length;
		for (let row = matchAt(nextRow, text, position); row; row = matchAt(nextRow, text, position)) {
			const cells = row[0].split(mark);
			if (cells.length !== kinds.length && !/^[\s|+:-]+$/.test(row[0])) break;
			for (const [column, cell] of cells.entries()) {
				const value = cell.trim().replace(/^["`]|["`]$/g, '');
				const kind = kinds[column] === 'password' ? 'password' : 'token';
				const isValue = /^[^\s()]{6,}$/.test(value) && !isNoValue(value);
				const start = position + cell.indexOf(value);
				if (kinds[column] && isValue && (kind === 'password' ? isMixed(value) : looksGenerated(value)))
					yield {kind, start, end: start + value.length};
				position += cell.length + 1;
			}
			position--;
		}
	}
}

const nextRow = /\n[^\n\0]+/y;

/** Every value in the data of a Kubernetes Secret is a secret, whatever its name. kubectl prints `data` before `kind`. */
export function* findInManifests(text: string): Generator<Secret> {
	if (!/kind"?: "?Secret\b/.test(text)) return;
	for (const {index, 0: block} of text.matchAll(dataBlock)) {
		const before =
			text
				.slice(Math.max(0, index - 2000), index)
				.split(/---|\0/)
				.at(-1) ?? '';
		const after = text.slice(index + block.length, index + block.length + 200);
		const kind =
			/^[^\n]*\n(?:\s*\},\n)?[^\n]*kind"?: "?(\w+)/.exec(after) ?? [...before.matchAll(/kind"?: "?(\w+)/g)].at(-1);
		if (kind?.[1] !== 'Secret') continue;
		for (const entry of block.matchAll(/: "?(?<value>[^\s"|>{][^\s"]{3,})/dg)) {
			const [start = 0, end = 0] = entry.indices?.groups?.value ?? [];
			if (!isNoValue(block.slice(start, end))) yield {kind: 'token', start: index + start, end: index + end};
		}
	}
}

const dataBlock = /^(?<indent>[ +-]{0,40})"?(?:data|stringData)"?:(?: \{)?\r?(?:\n\k<indent> [^\n]+)+/gm;
