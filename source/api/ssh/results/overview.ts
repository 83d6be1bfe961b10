import * as z from 'zod/mini';
import type {Overview} from '../../overview.js';
import {amount, line, list, orNull, schemaOf, table, text, time} from './fields.js';
import {handoffView, messageView, sessionView} from './views.js';

const work = z.object({
	id: line,
	goal: text,
	ticket: orNull(line),
	phase: line,
	branch: orNull(line),
	base: orNull(line),
	pr: orNull(amount),
	pending: list(line),
	phases: list(z.object({name: line, finishedAt: orNull(time), evidence: orNull(text)})),
});

const mostRows = 20_000;

/** A far machine's own far machines are not shown. */
export const overviewSchema = schemaOf<Omit<Overview, 'machines'>>()(
	z.object({
		branch: orNull(line),
		sessions: list(sessionView, mostRows),
		handoffs: list(handoffView, mostRows),
		messages: list(messageView, mostRows),
		folders: table(line, z.object({branch: orNull(line), work: orNull(work)}), mostRows),
		listingFailure: orNull(line),
		agents: list(line, 100),
		installedAgents: z._default(list(line, 100), []),
	}),
);
