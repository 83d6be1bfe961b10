import type {Session, Turn} from './session.js';

/** What a run's hooks have reported, if anything. A turn is known by the time of its prompt. */
export type Reported = {promptedAt?: number} | undefined;

/** Whether the run's hooks have seen a prompt whose turn has no end in the journal. */
export const hasOpenTurn = ({turn}: Session, reported: Reported) =>
	reported?.promptedAt !== undefined && reported.promptedAt !== turn?.promptedAt;

/** The journal's turn, unless another has begun since. */
export const findLastTurn = (session: Session, reported: Reported): Turn | undefined =>
	hasOpenTurn(session, reported) ? undefined : session.turn;
