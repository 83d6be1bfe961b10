// The mod: the plugin's module, which Claude Code loads into its own process. It has no Node, and imports nothing.
// It reports that it has loaded and where Claude Code will compact, and on an order it clears a conversation, submits the user's prompt, or both.
// It sets no timer: Claude Code tells it when its file of orders changes.

/** A conversation is cleared only if no prompt has come `after` this one. */
export type Order = {id: string; conversation: string; until: number; clears?: {after?: string}; prompt?: string};

/** For each of the last orders, `answers` has why it was refused, or null if it was carried out. */
export type Report = {
	conversation: string;
	compactsAt?: number | null;
	measuredAt?: number;
	answers?: Record<string, string | null>;
	/** The user has pressed Stop. Claude Code takes no prompt from a mod until they have sent one themselves. */
	isStopped?: boolean;
};

/** The little of Claude Code's interface for mods that this one uses. */
type Engine = {
	fs: {read(path: string): Promise<string>; write(path: string, text: string): Promise<unknown>};
	clock: {after(milliseconds: number, run: () => void): unknown};
	command: {run(input: {command: string}): Promise<unknown>};
	prompt: {submit(input: {text: string; asUser: true}): Promise<{drop?: string}>};
	session: {
		id(): Promise<string>;
		info(): Promise<{promptId?: string; state?: {status: string}}>;
		usage(input: {breakdown: 'summary'}): Promise<{context: {breakdown?: {autoCompactThreshold?: number}}}>;
	};
};

type Events = {
	'classic.SessionStart': [{session_id: string}, {watchPaths?: string[]}];
	'classic.FileChanged': [{file_path: string}, unknown];
	'session.stop': [unknown, unknown];
	'prompt.submit': [{origin?: {kind: string}}, unknown];
	'session.measure': [{context: {window: number}}, unknown];
};

type On = <Name extends keyof Events>(
	name: Name,
	hook: (
		$: Engine,
		event: Events[Name][0],
		next: (event: Events[Name][0]) => Promise<Events[Name][1]>,
	) => Promise<unknown>,
) => void;

/** Forkline's hook names this file among those to watch. */
const orderFile = /\/projects\/[^/]+\/live\/\w{8}\.order$/;

let orderPath: string | undefined;
const heard = new Set<string>();
let report: Report = {conversation: ''};

async function tell($: Engine, news: Partial<Report>): Promise<void> {
	const conversation = await $.session.id();
	report = {...report, conversation, ...news};
	if (orderPath) await $.fs.write(orderPath.replace(/order$/, 'mod'), JSON.stringify(report));
}

async function measure($: Engine): Promise<void> {
	const {breakdown} = (await $.session.usage({breakdown: 'summary'})).context;
	if (breakdown) await tell($, {compactsAt: breakdown.autoCompactThreshold ?? null, measuredAt: Date.now()});
}

/** A command waits for a turn's end, so it must never be given during one. */
async function findRefusal($: Engine, {conversation, clears}: Order): Promise<string | undefined> {
	if ((await $.session.id()) !== conversation) return 'the conversation has ended';
	const {promptId, state} = await $.session.info();
	if (state?.status === 'waiting') return 'a dialog is open';
	return state?.status === 'idle' && (!clears || promptId === clears.after) ? undefined : 'a new turn began';
}

function answer($: Engine, {id}: Order, refusal: string | undefined): Promise<void> {
	const earlier = Object.entries(report.answers ?? {}).slice(-4);
	return tell($, {answers: Object.fromEntries([...earlier, [id, refusal ?? null]])});
}

async function carryOut($: Engine, {clears, prompt}: Order): Promise<string | undefined> {
	if (clears) await $.command.run({command: 'clear'});
	const {drop} = prompt ? await $.prompt.submit({text: prompt, asUser: true}) : {};
	return drop && !clears ? `Claude Code refused: ${drop}` : undefined;
}

async function obey($: Engine, path: string): Promise<void> {
	const order: Order = JSON.parse((await $.fs.read(path)) || '{}');
	if (heard.has(order.id) || !(order.until > Date.now())) return;
	heard.add(order.id);
	try {
		await answer($, order, (await findRefusal($, order)) ?? (await carryOut($, order)));
	} catch (error) {
		await answer($, order, `Claude Code refused: ${error}`);
	}
}

/** Whatever fails here, the session goes on, and Forkline does without the mod. */
const ignore = () => undefined;

export function register(on: On): void {
	on('classic.SessionStart', async ($, event, next) => {
		const result = await next(event);
		orderPath = result.watchPaths?.find(path => orderFile.test(path)) ?? orderPath;
		void tell($, {conversation: event.session_id, isStopped: false}).catch(ignore);
		return result;
	});
	on('session.measure', ($, event, next) => {
		void measure($).catch(ignore);
		return next(event);
	});
	on('session.stop', ($, event, next) => {
		void tell($, {isStopped: true}).catch(ignore);
		return next(event);
	});
	on('prompt.submit', ($, event, next) => {
		if (report.isStopped && /^(composer|bridge)$/.test(event.origin?.kind ?? ''))
			void tell($, {isStopped: false}).catch(ignore);
		return next(event);
	});
	on('classic.FileChanged', async ($, event, next) => {
		// Claude Code takes no command or prompt while this hook runs, and the user's own hooks run inside `next`.
		const result = await next(event);
		if (orderFile.test(event.file_path)) {
			orderPath = event.file_path;
			$.clock.after(1, () => void obey($, event.file_path).catch(ignore));
		}
		return result;
	});
}
