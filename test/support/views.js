export const now = Date.UTC(2026, 0, 15, 12);

export const aSession = (id, more) => ({
	id,
	name: id,
	cwd: '/shop',
	pid: 1,
	claudeSessionId: null,
	source: null,
	status: 'idle',
	waitingFor: null,
	host: 'tmux',
	agent: 'claude',
	background: [],
	agentLacks: [],
	takesMessages: true,
	handoff: null,
	successor: null,
	claudeArgs: [],
	hidden: false,
	failure: null,
	createdAt: now,
	changedAt: now,
	...more,
});

export const aFork = (id, source, more) => aSession(id, {source: {session: source, via: 'handoff'}, ...more});

export const aHandoff = (id, more) => ({
	id,
	task: id,
	path: `/shop/${id}.md`,
	source: null,
	receivers: [],
	documentExists: true,
	firstLineDelivered: false,
	state: 'ready',
	archived: false,
	goal: null,
	generation: 1,
	receipts: {},
	scribe: null,
	failure: null,
	createdAt: now,
	...more,
});
