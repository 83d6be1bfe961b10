import type {Field} from './field.js';
import type {StatePatch} from './state.js';
import {wrapStyled} from './wrap.js';

export type Reader = {kind: 'reader'; title: string; lines: string[]; offset: number};

export type Find = {kind: 'find'; field: Field};

/** The modes in which something is read or looked for. */
export type ReadingMode = Reader | Find;

/** The start of the selected handoff's document. */
export type DocumentPreview = {handoff: string};

export const openReader = (title: string, lines: string[]): StatePatch => ({
	mode: {kind: 'reader', title, lines, offset: 0},
});

const wrapped = new WeakMap<string[], {columns: number; lines: string[]}>();

/** A reader's lines are printable already, and may be styled. They are wrapped once for each width. */
export function readerLines({lines}: Reader, columns: number): string[] {
	const known = wrapped.get(lines);
	const fitting =
		known?.columns === columns ? known : {columns, lines: lines.flatMap(line => wrapStyled(line, columns - 4))};
	wrapped.set(lines, fitting);
	return fitting.lines;
}
