import type {RunStatus} from './run-status.js';
import type {Session, Turn} from './session.js';

/** Whether the run's hooks have seen a prompt whose turn has no end in the journal. */
export const hasOpenTurn = ({turn}: Session, reported: RunStatus | undefined) =>
	reported?.promptedAt !== undefined && reported.promptedAt !== turn?.promptedAt;

/** The journal's turn, unless another has begun since. */
export const findLastTurn = (session: Session, reported: RunStatus | undefined): Turn | undefined =>
	hasOpenTurn(session, reported) ? undefined : session.turn;
