// The interface between the screen and a project. It holds only types, so importing it loads nothing.
import type {Attachment} from '../hosts/host.js';
import type {Input, OperationName, Output} from './operations.js';
import type {Afar, MachineView, Overview} from './overview.js';

export type {WorkView} from '../features/work/item.js';
export type {HandoffView, MessageView, SessionView} from '../tracker/views.js';
export type {Afar, Input, MachineView, OperationName, Output, Overview};

/** `id` tells a project from every other, and `root` is its main folder. */
export type ProjectRef = {id: string; root: string};

/** An overview may be the same as the one before it. A problem does not end the watch. */
export type ProjectEvent = {type: 'overview'; overview: Overview} | {type: 'problem'; message: string; hint: string};

/** One project. Every argument and result is JSON, and every failure is a thrown error that `explain` can word. */
export type ProjectApi = ProjectRef & {
	/** With `recentOnly`, it is quick however long the history is, and leaves out old sessions and all messages. */
	overview(options?: {recentOnly?: boolean}): Promise<Overview>;
	/** Sends a whole overview at once, and another whenever it may have changed. Call the result to stop. */
	watch(onEvent: (event: ProjectEvent) => void): () => void;
	/** A project that is joined with its other machines has these. */
	listMachines?(): MachineView[];
	/** In a joined project, a call goes to the machine of what its input names, or else to `machine`. */
	call<Name extends OperationName>(operation: Name, input: Input<Name>, machine?: string): Promise<Output<Name>>;
	/** Whether the session waits at its prompt right now, so that keys typed ahead can answer no dialog. */
	isAtPrompt(session: string): Promise<boolean>;
	/** Says how to show a session in the user's terminal. The caller runs the command, if there is one. */
	attach(session: string): Promise<Attachment & {session: string}>;
};
