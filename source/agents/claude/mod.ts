// The mod: the plugin's module, which Claude Code loads into its own process. It has no Node, and imports nothing.
// It reports that it has loaded and where Claude Code will compact, and it clears a conversation when it is ordered to.
// It sets no timer: Claude Code tells it when its file of orders changes.

export type Order = {id: string; conversation: string; after?: string; until: number; prompt?: string};

export type Report = {conversation: string; compactsAt?: number | null; order?: string; refusal?: string};

/** The little of Claude Code's interface for mods that this one uses. */
type Engine = {
	fs: {read(path: string): Promise<string>; write(path: string, text: string): Promise<unknown>};
	clock: {after(milliseconds: number, run: () => void): unknown};
	command: {run(input: {command: string}): Promise<unknown>};
	prompt: {submit(input: {text: string; asUser: true}): Promise<unknown>};
	session: {
		id(): Promise<string>;
		info(): Promise<{promptId?: string; state?: {status: string}}>;
		usage(input: {breakdown: 'summary'}): Promise<{context: {breakdown?: {autoCompactThreshold?: number}}}>;
	};
};

type Events = {
	'classic.SessionStart': [{session_id: string}, {watchPaths?: string[]}];
	'classic.FileChanged': [{file_path: string}, unknown];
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
let lastOrder: string | undefined;
let report: Report = {conversation: ''};

async function tell($: Engine, news: Partial<Report>): Promise<void> {
	report = {...report, conversation: await $.session.id(), ...news};
	if (orderPath) await $.fs.write(orderPath.replace(/order$/, 'mod'), JSON.stringify(report));
}

async function measure($: Engine): Promise<void> {
	const {breakdown} = (await $.session.usage({breakdown: 'summary'})).context;
	if (breakdown) await tell($, {compactsAt: breakdown.autoCompactThreshold ?? null});
}

/** A command waits for a turn's end, so it must never be given during one. */
async function findRefusal($: Engine, {conversation, after}: Order): Promise<string | undefined> {
	if ((await $.session.id()) !== conversation) return 'the conversation has ended';
	const {promptId, state} = await $.session.info();
	if (state?.status === 'waiting') return 'a dialog is open';
	return state?.status === 'idle' && promptId === after ? undefined : 'a new turn began';
}

async function obey($: Engine, path: string): Promise<void> {
	const order: Order = JSON.parse((await $.fs.read(path)) || '{}');
	if (order.id === lastOrder || !(order.until > Date.now())) return;
	lastOrder = order.id;
	try {
		const refusal = await findRefusal($, order);
		if (!refusal) await $.command.run({command: 'clear'});
		await tell($, {order: order.id, refusal});
		if (!refusal && order.prompt) await $.prompt.submit({text: order.prompt, asUser: true});
	} catch (error) {
		await tell($, {order: order.id, refusal: `Claude Code refused: ${error}`});
	}
}

/** Whatever fails here, the session goes on, and Forkline does without the mod. */
const ignore = () => undefined;

export function register(on: On): void {
	on('classic.SessionStart', async ($, event, next) => {
		const result = await next(event);
		orderPath = result.watchPaths?.find(path => orderFile.test(path)) ?? orderPath;
		void tell($, {conversation: event.session_id}).catch(ignore);
		return result;
	});
	on('session.measure', ($, event, next) => {
		void measure($).catch(ignore);
		return next(event);
	});
	on('classic.FileChanged', ($, event, next) => {
		if (orderFile.test(event.file_path)) {
			orderPath = event.file_path;
			// Claude Code runs no command from inside a hook.
			$.clock.after(1, () => void obey($, event.file_path).catch(ignore));
		}
		return next(event);
	});
}
