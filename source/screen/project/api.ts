// The interface between the screen and a project. It holds only types, so importing it loads nothing.
import type {MachineView, MaybeStale, Overview} from '../../features/overview/overview.js';
import type {ProjectEvent} from '../../features/overview/watch.js';
import type {Listener} from '../../operation.js';
import type {Input, OperationName, Output, Piece} from '../../operations.js';
import type {HandoffView, SessionView} from '../../tracker/views.js';

export type {WorkView} from '../../features/work/item.js';
export type {HandoffView, MessageView, SessionView} from '../../tracker/views.js';
export type {Input, MachineView, MaybeStale, OperationName, Output, Overview, ProjectEvent};

/** `id` tells a project from every other, and `root` is its main folder. */
export type ProjectRef = {id: string; root: string};

/** A project on this machine and on its others, as one. Every failure is a thrown error that `explain` can word. */
export type ProjectApi = ProjectRef & {
	/**
	 * It never waits for another machine, and has what was last heard of each. With `recentOnly`, it is quick however
	 * long the history is, and leaves out old sessions and all messages.
	 */
	overview(options?: {recentOnly?: boolean}): Promise<Overview>;
	/** Sends a whole overview at once, and another whenever it may have changed. Call the result to stop. */
	watch(onEvent: (event: ProjectEvent) => void): () => void;
	/** With `refresh`, it first looks which of this machine's sessions still run. */
	listSessions(options?: {refresh?: boolean}): Promise<SessionView[]>;
	/** This machine's handoffs that have a document, and no receiver yet. */
	listReady(): HandoffView[];
	listMachines(): MachineView[];
	/** A call goes to the machine of what its input names, or else to `machine`. Its output has that machine's own ids. */
	call<Name extends OperationName>(
		name: Name,
		input: Input<Name>,
		options?: Listener<Piece<Name>> & {machine?: string | null},
	): Promise<Output<Name>>;
};
