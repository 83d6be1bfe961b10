// How an operation is declared. The shell, the screen, the MCP server and other machines all work from this alone.
import * as z from 'zod/mini';
import {usageError} from './errors.js';
import type {Hint} from './hints.js';
import type {Session} from './model/sessions/session.js';
import type {Identity, Machine, RemoteShell} from './store/machines.js';
import type {Project} from './store/project.js';
import type {LendTerminal} from './system/foreground.js';

/** What a running operation tells whoever asked for it, here or from another machine. */
export type Listener<Piece = never> = {
	/** Ends an operation that reads. */
	signal?: AbortSignal;
	onRemark?(text: string | Hint): void;
	/** One line that replaces the last, and is empty at the end. `heading` says once what is going on. */
	onProgress?(line: string, heading?: string): void;
	/** The operation waits until this has settled. */
	onPiece?(piece: Piece): unknown;
};

/** `patience` is how many milliseconds one answer may take. `request` is the id of a start that must happen only once. */
export type CallOptions<Piece = never> = Listener<Piece> & {patience?: number; request?: string};

/** The links to other machines. Each is opened when it is first needed, and again after a loss. */
export type Remotes = {
	/** If this throws, nothing was done there. */
	connect(machine: Machine): Promise<{label: string; shell: RemoteShell}>;
	call<Input, Output, Piece>(
		machine: Machine,
		operation: Operation<Input, Output, Piece>,
		input: Input,
		options?: CallOptions<Piece>,
	): Promise<Output>;
};

/** Where it was asked for. `whoIsCalling` tells a person from an agent. */
export type Caller = {
	via: 'shell' | 'screen' | 'tool';
	/** The session that calls a tool. */
	session?: Session;
	/** The other machine that it was asked for on. */
	peer?: Identity;
	request?: string;
};

/** Paths that the user has typed are relative to `folder`. */
export type Origin = {readonly project: Project; folder: string; caller: Caller; remotes: Remotes};

export type Context<Piece = never> = Origin & {
	signal: AbortSignal;
	/** For what is not the result, such as a warning. */
	remark(text: string | Hint): void;
	progress(line: string, heading?: string): void;
	/** Hands over a part of a long result. It throws once nobody listens. */
	emit(piece: Piece): Promise<void>;
};

/** Where an output came from. `address` gives a name of that machine as it is typed on this one. */
export type Source<Input> = {input: Input; machine: string | null; address(name: string): string};

/** An operation that asks first changes nothing until it is called again with `agreed`, and only if its plan still holds. */
export type Question<Input> = {
	lines: string[];
	text: string;
	/** What the screen calls the yes. */
	yes: string;
	agreed: Partial<Input>;
	/** A flag has said yes already. */
	isAnswered: boolean;
	/** With this, a no is an error. Under `--json`, where the lines are not shown, its cause names the `losses`. */
	refusal?: {cause: string; losses: string[]};
};

export type Lines = string | string[];

/** What a command can do that needs the terminal. `run` and `show` are the two halves of what it does otherwise. */
export type Shell<Input, Output, Piece = never> = Source<Input> & {
	context: Context;
	wantsJson: boolean;
	canAsk: boolean;
	run(input?: Input, listener?: Listener<Piece>): Promise<Output>;
	show(output: Output): Promise<void>;
	/** Puts the output's question, if it has one, and runs the operation again on a yes. */
	ask(output: Output): Promise<Output>;
	/** The same shell for another operation of this machine, which a flag has chosen. */
	turnTo<OtherInput, OtherOutput>(
		other: Operation<OtherInput, OtherOutput, never>,
		input: OtherInput,
	): Shell<OtherInput, OtherOutput>;
	confirm(question: string): Promise<boolean>;
	/** Prints the object under `--json`, and else the lines. */
	print(json: object, lines: () => Lines | Promise<Lines>): Promise<void>;
	/** Writes safe text as it is, and waits for a slow reader. It gives false once the reader has left. */
	write(text: string): Promise<boolean>;
	lendTerminal: LendTerminal;
};

export type Operation<Input = unknown, Output = unknown, Piece = unknown> = {
	/** A command's words, a tool's name, or else a verb. It is the operation's key in operations.ts. */
	name: string;
	summary: string;
	input: z.ZodMiniType<Input> & {shape: Record<string, z.ZodMiniType>};
	/** One that `starts` a session is held to its caller's powers. A cut link leaves all but `reads` in doubt. */
	effect: 'reads' | 'writes' | 'starts' | 'destroys';
	/** `agent` makes it an MCP tool. One that is offered to `remote` is sent to the machine that its input names. */
	offeredTo: readonly ('shell' | 'screen' | 'agent' | 'remote')[];
	/** It works outside a project too. */
	needsNoProject?: boolean;
	/** As a tool, it stays in the model's sight, which then need not search for it. */
	isAlwaysLoaded?: boolean;
	/** What another machine's answer, and each piece before it, must fit. */
	output?(): z.ZodMiniType<Output>;
	piece?(): z.ZodMiniType<Piece>;
	run(context: Context<Piece>, input: Input): Promise<Output>;
	question?(output: Output, source: Source<Input>): Question<Input> | undefined;
	text?(output: Output, source: Source<Input>): Lines | Promise<Lines>;
	/** The screen's notice, where that is not the text. */
	notice?(output: Output, source: Source<Input>): string;
	/** The object of `--json`, where that is not the output. */
	json?(output: Output): object;
	/** The command prints its output, and yet exits with 1. */
	hasFailed?(output: Output): boolean;
	shell?(shell: Shell<Input, Output, Piece>): Promise<void>;
};

/** Every field at every depth, optional or not. */
type Whole<Value> = Value extends object ? {-readonly [Key in keyof Value]-?: Whole<Value[Key]>} : Value;

/** A schema drops what it does not know, so it must know each of a type's fields and values. */
export type SchemaFor<Value, Schema> = unknown extends Value
	? unknown
	: Schema extends z.ZodMiniType<infer Given>
		? [Whole<Value>] extends [Whole<Given>]
			? z.ZodMiniType<Value>
			: {lacksSomeOf: Value}
		: never;

export const operation = <Input, Output, Piece = never, Schema = never>(
	declaration: Omit<Operation<Input, Output, Piece>, 'output'> & {
		output?(): Schema & NoInfer<SchemaFor<Output, Schema>>;
	},
) => declaration as Operation<Input, Output, Piece>;

export function makeContext<Piece>(origin: Origin, listener: Listener<Piece> = {}): Context<Piece> {
	const {signal = new AbortController().signal} = listener;
	return {
		get project() {
			return origin.project;
		},
		folder: origin.folder,
		caller: origin.caller,
		remotes: origin.remotes,
		signal,
		remark: text => listener.onRemark?.(text),
		progress: (line, heading) => listener.onProgress?.(line, heading),
		async emit(piece) {
			await listener.onPiece?.(piece);
			signal.throwIfAborted();
		},
	};
}

/** Runs an operation on another machine, or with none on this one. */
export const call = <Input, Output, Piece>(
	origin: Origin,
	machine: Machine | undefined,
	called: Operation<Input, Output, Piece>,
	input: NoInfer<Input>,
	options?: CallOptions<NoInfer<Piece>>,
): Promise<Output> =>
	machine ? origin.remotes.call(machine, called, input, options) : called.run(makeContext(origin, options), input);

/** How a field of an input is typed and described. One with no `syntax` is not for the shell. */
export type Field = {
	/** As in a usage line: `<session>`, `[prompt]`, `--name <name>`. */
	syntax?: string;
	help?: string;
	/** What its value names, for completion and to find the machine. A `folder` has a machine only on the screen. */
	names?: 'session' | 'handoff' | 'archived' | 'message' | 'folder' | 'machine';
	complete?(project: Project): readonly string[];
	choices?: readonly string[];
	/** `earlier` is its value so far, for a flag that is repeated. */
	parse?(text: string, earlier: never): unknown;
	/** The key of a flag that it cannot go with. */
	conflicts?: string;
	/** It names a file of the machine that it is typed on. */
	isLocal?: boolean;
};

const fields = new WeakMap<z.ZodMiniType, Field>();

export function field<Schema extends z.ZodMiniType>(schema: Schema, facts: Field): Schema {
	fields.set(schema, facts);
	return schema;
}

export const listFields = ({input}: Operation) =>
	Object.entries(input.shape).map(([key, schema]) => ({key, schema, ...fields.get(schema)}));

/** A text that must be given. */
export const argument = (syntax: string, help?: string, more?: Field) => field(z.string(), {syntax, help, ...more});

/** A text that may be left out, as an argument or after a flag. */
export const option = (syntax: string, help?: string, more?: Field) =>
	field(z.optional(z.string()), {syntax, help, ...more});

export const toggle = (syntax: string, help: string, more?: Field) =>
	field(z.optional(z.boolean()), {syntax, help, ...more});

export const repeatable = (syntax: string, help: string) =>
	field(z.optional(z.array(z.string())), {syntax, help, parse: (text, earlier: string[] = []) => [...earlier, text]});

export const sessionField = () => argument('<session>', undefined, {names: 'session'});
export const handoffField = () => argument('<handoff>', undefined, {names: 'handoff'});
export const machineField = (help = 'run it on the named machine') =>
	option('--machine <name>', help, {names: 'machine'});
export const yesField = (help = 'do not ask') => toggle('-y, --yes', help);

export function seconds(help: string) {
	function parse(text: string): number {
		if (Number(text) > 0 && Number.isFinite(Number(text))) return Number(text);
		throw usageError(`"${text}" is not a number of seconds above zero`, 'write it like `--timeout 30`');
	}
	return field(z.optional(z.number()), {syntax: '--timeout <seconds>', help, parse});
}

export const defaultTimeout = 600;

export const waitFields = () => ({
	wait: toggle('--wait', 'return at the receipt'),
	timeout: seconds(`with --wait, fail after this long, with the work still queued (default: ${defaultTimeout})`),
});

export type Waiting = {wait?: boolean; timeout?: number};

export function positive(flag: string, help: string) {
	function parse(text: string): number {
		if (Number.isSafeInteger(Number(text)) && Number(text) > 0) return Number(text);
		throw usageError(`"${text}" is not a whole number above zero`, `write it like \`${flag} 3\``);
	}
	return field(z.optional(z.int().check(z.positive())), {syntax: `${flag} <n>`, help, parse});
}
