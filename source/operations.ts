// Every operation, by its name. Each is declared beside the code that does it, and loaded when it is first needed.
import type {Operation} from './operation.js';

/** The commands, under the headings of `forkline --help`. */
export const commands = {
	'Every day': {
		'new': async () => (await import('./features/sessions/new.js')).start,
		list: async () => (await import('./features/overview/list.js')).list,
		attach: async () => (await import('./features/sessions/attach.js')).attach,
		fork: async () => (await import('./features/fork/fork.js')).fork,
		handoffs: async () => (await import('./features/open/list.js')).listAll,
		send: async () => (await import('./features/messages/send.js')).send,
		answer: async () => (await import('./features/requests/answer.js')).answer,
		read: async () => (await import('./features/recall/read.js')).read,
		search: async () => (await import('./features/recall/search.js')).searchCommand,
		diff: async () => (await import('./features/sessions/diff.js')).diff,
		stop: async () => (await import('./features/sessions/stop.js')).stop,
		resume: async () => (await import('./features/sessions/resume.js')).resume,
	},
	Sessions: {
		rename: async () => (await import('./features/sessions/rename.js')).rename,
		hide: async () => (await import('./features/sessions/hide.js')).hide,
		seen: async () => (await import('./features/sessions/seen.js')).seen,
		preview: async () => (await import('./features/sessions/preview.js')).preview,
		messages: async () => (await import('./features/messages/list.js')).listAll,
		forget: async () => (await import('./features/forget/forget.js')).forget,
	},
	Handoffs: {
		open: async () => (await import('./features/open/open.js')).open,
		share: async () => (await import('./features/share/share.js')).share,
		unshare: async () => (await import('./features/share/unshare.js')).unshare,
		retry: async () => (await import('./features/retry/retry.js')).retry,
		cancel: async () => (await import('./features/retry/cancel.js')).cancel,
		copy: async () => (await import('./features/handoffs/copy.js')).copy,
		archive: async () => (await import('./features/handoffs/archive.js')).archive,
		unarchive: async () => (await import('./features/handoffs/archive.js')).unarchive,
		prune: async () => (await import('./features/handoffs/prune.js')).prune,
		'handoff write': async () => (await import('./features/handoffs/write.js')).write,
		'handoff draft': async () => (await import('./features/fork/draft.js')).draft,
		'handoff check': async () => (await import('./features/handoffs/check.js')).check,
		'handoff status': async () => (await import('./features/handoffs/status.js')).status,
		'handoff pickup': async () => (await import('./features/handoffs/pickup.js')).pickup,
		'handoff show': async () => (await import('./features/handoffs/show.js')).show,
		'handoff history': async () => (await import('./features/handoffs/history.js')).history,
		'handoff line': async () => (await import('./features/handoffs/history.js')).lineOfWork,
		'handoff track': async () => (await import('./features/handoffs/status.js')).trust,
		'handoff restore': async () => (await import('./features/handoffs/restore.js')).restore,
	},
	'Long work': {
		'worktree list': async () => (await import('./features/worktrees/list.js')).listAll,
		'worktree land': async () => (await import('./features/landing/land.js')).land,
		'worktree remove': async () => (await import('./features/worktrees/remove.js')).removeCommand,
		'work start': async () => (await import('./features/work/commands.js')).start,
		'work advance': async () => (await import('./features/work/commands.js')).advance,
		'work resume': async () => (await import('./features/work/commands.js')).resume,
		'work summary': async () => (await import('./features/work/commands.js')).summarise,
		'autoclear on': async () => (await import('./features/autoclear/commands.js')).on,
		'autoclear off': async () => (await import('./features/autoclear/commands.js')).off,
		'autoclear test': async () => (await import('./features/autoclear/commands.js')).test,
		'autoclear status': async () => (await import('./features/autoclear/commands.js')).status,
		'autoclear now': async () => (await import('./features/autoclear/commands.js')).now,
	},
	'Set-up': {
		setup: async () => (await import('./features/doctor/setup.js')).setup,
		doctor: async () => (await import('./features/doctor/doctor.js')).doctor,
		'config list': async () => (await import('./features/settings/config.js')).listAll,
		'config get': async () => (await import('./features/settings/config.js')).get,
		'config set': async () => (await import('./features/settings/config.js')).set,
		'config unset': async () => (await import('./features/settings/config.js')).unset,
		'config reset': async () => (await import('./features/settings/config.js')).reset,
		'machine list': async () => (await import('./features/machines/list.js')).listAll,
		'machine add': async () => (await import('./features/machines/add.js')).add,
		'machine remove': async () => (await import('./features/machines/remove.js')).removeMachine,
		completion: async () => (await import('./features/settings/completion.js')).completion,
	},
};

/** What the first word of a two-word command stands for. Alone, it runs its `list`. */
export const commandGroups: Record<string, string> = {
	handoff: 'write, judge and read handoff documents',
	worktree: 'list worktrees, and land or remove those that Forkline made',
	work: 'keep a piece of work and its phase across sessions',
	autoclear: 'let a session clear itself after it has saved a note, and go on from the note',
	config: 'show or change settings',
	machine: "add, list and remove this project's other machines",
};

/** The MCP tools. */
export const tools = {
	handover_put: async () => (await import('./features/notes/tool.js')).handoverPut,
	handover_get: async () => (await import('./features/notes/tool.js')).handoverGet,
	recall: async () => (await import('./features/recall/tool.js')).recall,
	list_sessions: async () => (await import('./features/overview/tool.js')).listSessionsTool,
	send_message: async () => (await import('./features/messages/tool.js')).sendMessageTool,
	fork_session: async () => (await import('./features/fork/tool.js')).forkSession,
	handoff_pickup: async () => (await import('./features/handoffs/tool.js')).handoffPickup,
	work_item: async () => (await import('./features/work/tool.js')).workItem,
};

/** What only the screen asks for, here or on another machine. */
const forScreen = {
	isAtPrompt: async () => (await import('./features/sessions/attach.js')).askIfAtPrompt,
	captureScreen: async () => (await import('./features/sessions/preview.js')).showScreen,
	readLastReply: async () => (await import('./features/sessions/preview.js')).showLastReply,
	openShell: async () => (await import('./features/sessions/shell.js')).openShell,
	followConversation: async () => (await import('./features/recall/follow.js')).follow,
	changeMessage: async () => (await import('./features/messages/send.js')).change,
	listFiles: async () => (await import('./features/sessions/files.js')).listFiles,
	surveyBranch: async () => (await import('./features/landing/finish.js')).survey,
	commitWork: async () => (await import('./features/landing/finish.js')).commit,
	publishBranch: async () => (await import('./features/landing/finish.js')).publish,
	deleteLanded: async () => (await import('./features/landing/finish.js')).discard,
	listUnlanded: async () => (await import('./features/worktrees/list.js')).unlanded,
	readRequest: async () => (await import('./features/requests/answer.js')).showRequest,
	answerRequest: async () => (await import('./features/requests/answer.js')).answerRequest,
	checkAnswer: async () => (await import('./features/requests/answer.js')).recheckAnswer,
	readChanges: async () => (await import('./features/review/changes.js')).showChanges,
	saveComment: async () => (await import('./features/review/changes.js')).saveComment,
	sendReview: async () => (await import('./features/review/send.js')).sendReview,
	countDirtyFiles: async () => (await import('./features/sessions/diff.js')).countDirty,
	describeWorktree: async () => (await import('./features/worktrees/list.js')).describe,
	readPullRequest: async () => (await import('./features/worktrees/pull-request.js')).showPullRequest,
	judgeHandoff: async () => (await import('./features/fork/steps.js')).judgeHandoff,
	openReceiver: async () => (await import('./features/fork/steps.js')).openReceiver,
	retryScribe: async () => (await import('./features/fork/steps.js')).retryScribe,
	cancelScribe: async () => (await import('./features/fork/steps.js')).stopScribe,
	draftDocument: async () => (await import('./features/fork/steps.js')).writeDraft,
	startEditing: async () => (await import('./features/fork/edit.js')).openEditor,
	finishEditing: async () => (await import('./features/fork/edit.js')).closeEditor,
	setArchived: async () => (await import('./features/handoffs/archive.js')).archiveSome,
	listRemotes: async () => (await import('./features/share/look.js')).listRemoteNames,
	listShared: async () => (await import('./features/share/look.js')).listShared,
	acceptShare: async () => (await import('./features/share/accept.js')).accept,
	readChoices: async () => (await import('./features/settings/screen-state.js')).loadChoices,
	rememberChoices: async () => (await import('./features/settings/screen-state.js')).saveChoices,
	switchWhenFull: async () => (await import('./features/context/switch.js')).switchWhenFull,
	addProject: async () => (await import('./features/settings/screen-state.js')).openFolder,
};

/** What only another machine's Forkline asks for. */
const forRemote = {
	inspect: async () => (await import('./features/machines/inspect.js')).inspect,
	overview: async () => (await import('./features/overview/overview.js')).overview,
	watch: async () => (await import('./features/overview/remote-watch.js')).watch,
	attachTicket: async () => (await import('./features/sessions/attach.js')).attachTicket,
	shellTicket: async () => (await import('./features/sessions/shell.js')).shellTicket,
	editTicket: async () => (await import('./features/fork/edit.js')).editTicket,
	takeMessage: async () => (await import('./features/messages/remote.js')).take,
	awaitMessage: async () => (await import('./features/messages/remote.js')).awaitMessage,
	readMessages: async () => (await import('./features/messages/remote.js')).report,
	matchMessage: async () => (await import('./features/messages/remote.js')).identify,
	surveySource: async () => (await import('./features/fork/transfer/source.js')).surveySource,
	beginSending: async () => (await import('./features/fork/transfer/source.js')).beginSending,
	awaitDocument: async () => (await import('./features/fork/transfer/source.js')).awaitDocument,
	packParcel: async () => (await import('./features/fork/transfer/source.js')).pack,
	readPiece: async () => (await import('./features/fork/transfer/source.js')).givePiece,
	noteArrival: async () => (await import('./features/fork/transfer/source.js')).noteArrival,
	surveyDestination: async () => (await import('./features/fork/transfer/destination.js')).surveyDestination,
	offerParcel: async () => (await import('./features/fork/transfer/destination.js')).offerParcel,
	writePiece: async () => (await import('./features/fork/transfer/destination.js')).takePiece,
	receiveParcel: async () => (await import('./features/fork/transfer/destination.js')).receive,
	openArrival: async () => (await import('./features/fork/transfer/destination.js')).openArrival,
	awaitArrival: async () => (await import('./features/fork/transfer/destination.js')).awaitArrival,
};

export const operations = {
	...commands['Every day'],
	...commands.Sessions,
	...commands.Handoffs,
	...commands['Long work'],
	...commands['Set-up'],
	...tools,
	...forScreen,
	...forRemote,
};

export type OperationName = keyof typeof operations;
type Loaded<Name extends OperationName> = Awaited<ReturnType<(typeof operations)[Name]>>;
export type Input<Name extends OperationName> = Parameters<Loaded<Name>['run']>[1];
export type Output<Name extends OperationName> = Awaited<ReturnType<Loaded<Name>['run']>>;
export type Piece<Name extends OperationName> = Parameters<Parameters<Loaded<Name>['run']>[0]['emit']>[0];

/** Nothing, unless there is an operation of that name which is offered there. */
export async function findOperation(name: string, to: Operation['offeredTo'][number]): Promise<Operation | undefined> {
	const found: Operation | undefined = Object.hasOwn(operations, name)
		? await operations[name as OperationName]()
		: undefined;
	return found?.offeredTo.includes(to) ? found : undefined;
}
