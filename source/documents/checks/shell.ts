// Reads a shell command as steps, and works out which of them its exit status speaks for.
import {basename, isAbsolute, join} from 'node:path';
import {type AndOr, type Command, type Pipeline, parse, type Redirection, type Statement} from 'unbash';
import {classifyProgram, type Program, unwrap} from './programs.js';

export type Step = Program & {
	/** Its words, without settings, wrappers and redirections. */
	words: string[];
	/** Where the `cd`s before it lead; empty if there are none. */
	folder: string;
	/** The steps that its output is piped through. */
	filters: Step[];
	/** It reads from a pipe. */
	isFilter: boolean;
	/** The files that its output, or its errors, are sent to. */
	files: string[];
	hasTimeout: boolean;
};

/** What an exit status says: zero, that all the `proven` succeeded; any other, that one of the `suspects` failed. */
export type Status = {proven: Step[]; suspects: Step[]};

/** An `echo` that reveals a status: by printing it, or by running only after a success or a failure. */
export type StatusEcho = {text: string; tells: 'status' | 'success' | 'failure'; of: Status};

export type Script = Status & {steps: Step[]; statusEchoes: StatusEcho[]};

type Node = Statement['command'];

export const statusVariable = /\$\?|\$\{\?\}|\$\{PIPESTATUS\[0\]\}|\$\{?pipestatus\[1\]\}?/;

const shells = /^(?:ba|z|da)?sh$/;
const unknown: Status = {proven: [], suspects: []};

const both = (one: Status, other: Status): Status => ({
	proven: [...one.proven, ...other.proven],
	suspects: [...one.suspects, ...other.suspects],
});

function listWrittenFiles(redirects: readonly Redirection[]): string[] {
	const writes = redirects.filter(each => each.type === 'Redirect').filter(({operator}) => operator.includes('>'));
	return writes.map(({target}) => target?.value ?? '').filter(target => !/^\d?-?$/.test(target));
}

function readEcho(node: Node): string | undefined {
	if (node.type !== 'Command' || node.name?.value !== 'echo') return undefined;
	const words = node.args.map(word => (word.type === 'Word' ? word.value : word.text));
	return words.filter(word => !/^-[en]+$/.test(word)).join(' ');
}

const exitsWithFailure = (node: Node) =>
	node.type === 'Command' && node.name?.value === 'exit' && node.args[0]?.text !== '0';

class Reader {
	readonly steps: Step[] = [];
	readonly statusEchoes: StatusEcho[] = [];
	private shell = {folder: '', pipefail: false, errexit: false};
	private conditionDepth = 0;
	/** What `$?` and the first of `PIPESTATUS` stand for now. */
	private last = {status: unknown, first: unknown};

	readSource(source: string): Status {
		const script = parse(source);
		if (script.errors?.length) throw new SyntaxError(script.errors[0]?.message);
		return this.readList(script.commands);
	}

	private readList(statements: readonly Statement[]): Status {
		// These are the steps whose failure would have ended the script.
		let guarded = unknown;
		let status = unknown;
		for (const {command, background} of statements) {
			const ran = background ? this.inSubshell(() => this.read(command)) : this.read(command);
			status = background ? unknown : ran;
			this.last.status = status;
			const final = command.type === 'AndOr' ? command.commands.at(-1) : undefined;
			const stopsOnFailure = final ? exitsWithFailure(final) : this.shell.errexit && this.conditionDepth === 0;
			if (stopsOnFailure) guarded = both(guarded, status);
		}
		return both(guarded, status);
	}

	private inSubshell(read: () => Status): Status {
		const outer = {...this.shell};
		const status = read();
		this.shell = outer;
		return status;
	}

	/** The shell ignores `set -e` in all that stands before `&&` or `||`. */
	private asCondition(read: () => Status): Status {
		this.conditionDepth++;
		const status = read();
		this.conditionDepth--;
		return status;
	}

	/** The status of a condition or a loop speaks for none of its steps for sure. */
	private readBranches(lists: ({commands: readonly Statement[]} | undefined)[]): Status {
		const statuses = lists.map(list => this.inSubshell(() => this.readList(list?.commands ?? [])));
		return {proven: [], suspects: statuses.flatMap(({suspects}) => suspects)};
	}

	private read(node: Node): Status {
		switch (node.type) {
			case 'Command':
				return this.readCommand(node);
			case 'Pipeline':
				return this.readPipeline(node);
			case 'AndOr':
				return this.readAndOr(node);
			case 'Subshell':
				return this.inSubshell(() => this.readList(node.body.commands));
			case 'BraceGroup':
				return this.readList(node.body.commands);
			case 'Redirected': {
				const start = this.steps.length;
				const status = this.read(node.command);
				for (const step of this.steps.slice(start)) step.files.push(...listWrittenFiles(node.redirects));
				return status;
			}
			case 'If':
				return this.readBranches([
					node.clause,
					node.then,
					...node.elif.flatMap(each => [each.clause, each.then]),
					node.else,
				]);
			case 'While':
				return this.readBranches([node.clause, node.body]);
			case 'For':
			case 'ArithmeticFor':
				return this.readBranches([node.body]);
			case 'Case':
				return this.readBranches(node.items.map(({body}) => body));
			default:
				return unknown;
		}
	}

	private readAndOr({commands, operators}: AndOr): Status {
		let status = unknown;
		for (const [index, command] of commands.entries()) {
			const operator = operators[index - 1];
			const text = readEcho(command);
			if (text && operator)
				this.statusEchoes.push({text, tells: operator === '&&' ? 'success' : 'failure', of: status});
			this.last.status = status;
			const {pipefail, errexit} = this.shell;
			const next = index < commands.length - 1 ? this.asCondition(() => this.read(command)) : this.read(command);
			// What follows `||` may never run, so its options are not relied on.
			if (operator === '||') this.shell = {...this.shell, pipefail, errexit};
			if (operator !== '||') status = both(status, next);
			else if (!exitsWithFailure(command)) status = {proven: [], suspects: next.suspects};
		}
		return status;
	}

	private readPipeline({commands, prefixes}: Pipeline): Status {
		const start = this.steps.length;
		const statuses = commands.map((command, index) => {
			const upstream = this.steps.slice(start);
			const status = this.inSubshell(() => this.read(command));
			const added = this.steps.slice(start + upstream.length);
			for (const step of upstream) step.filters.push(...added);
			if (index > 0) for (const step of added) step.isFilter = true;
			return status;
		});
		this.last.first = statuses[0] ?? unknown;
		if (prefixes.some(({type}) => type === 'Negation')) return unknown;
		return this.shell.pipefail ? statuses.reduce(both, unknown) : (statuses.at(-1) ?? unknown);
	}

	private setOptions(args: string[]): void {
		for (const [index, word] of args.entries()) {
			const isOn = !(word.startsWith('+') || args[index - 1] === '+o');
			if (word === 'pipefail') this.shell.pipefail = isOn;
			if (word === 'errexit' || /^[-+][a-z]*e[a-z]*$/.test(word)) this.shell.errexit = isOn;
		}
	}

	/** What `$(…)` runs, as in `out=$(npm test)`. Only a bare assignment takes on its status. */
	private readSubstitutions(node: Command): Status {
		const values = node.prefix.flatMap(each =>
			each.type === 'Assignment' && each.value.type === 'Word' ? each.value : [],
		);
		const parts = values
			.flatMap(({parts = []}) => parts)
			.flatMap(part => (part.type === 'DoubleQuoted' ? part.parts : part));
		const scripts = parts.flatMap(part => (part.type === 'CommandExpansion' && part.script) || []);
		return scripts.map(({commands}) => this.inSubshell(() => this.readList(commands))).at(-1) ?? unknown;
	}

	/** The script that a step gives to another shell, by `-c` or as a here-document. */
	private readInnerShell([name = '', ...args]: string[], {redirects}: Command): Status | undefined {
		if (!shells.test(basename(name))) return undefined;
		const flag = args.findIndex(word => /^-[a-z]*c[a-z]*$/.test(word));
		const document = redirects.find(each => each.type === 'HereDoc')?.body.text;
		const source = flag < 0 ? document : args[flag + 1];
		if (source === undefined) return undefined;
		return this.inSubshell(() => {
			this.shell = {folder: this.shell.folder, pipefail: false, errexit: false};
			this.setOptions(flag < 0 ? args : args.slice(0, flag + 1));
			return this.readSource(source);
		});
	}

	private readCommand(node: Command): Status {
		if (!node.name) return this.readSubstitutions(node);
		const given = [node.name.value, ...node.args.map(word => (word.type === 'Word' ? word.value : word.text))];
		const words = unwrap(given);
		const inner = this.readInnerShell(words, node);
		if (inner) return inner;

		const [name, ...args] = words;
		const text = readEcho(node) ?? '';
		const variable = statusVariable.exec(text)?.[0];
		const {status, first} = this.last;
		if (variable) this.statusEchoes.push({text, tells: 'status', of: variable.includes('?') ? status : first});
		if (name === 'set') this.setOptions(args);
		if (name === 'cd' && args[0]) this.shell.folder = isAbsolute(args[0]) ? args[0] : join(this.shell.folder, args[0]);

		const step: Step = {
			words,
			folder: this.shell.folder,
			filters: [],
			isFilter: false,
			files: listWrittenFiles(node.redirects),
			hasTimeout: given.some(word => word.endsWith('timeout')),
			...classifyProgram(words),
		};
		this.steps.push(step);
		const own = {proven: [step], suspects: [step]};
		this.last.first = own;
		if (name !== 'exit' || !statusVariable.test(args[0] ?? '')) return own;
		return args[0]?.includes('?') ? status : first;
	}
}

/** No command that people write has this many steps, and reading one would be slow. */
const mostSeparators = 5000;

function parseScript(command: string): Script | undefined {
	if (command.length > mostSeparators && command.split(/&&|\|/, mostSeparators).length === mostSeparators)
		return undefined;
	const reader = new Reader();
	try {
		const {proven, suspects} = reader.readSource(command);
		return {proven, suspects, steps: reader.steps, statusEchoes: reader.statusEchoes};
	} catch (error) {
		if (error instanceof SyntaxError || error instanceof RangeError) return undefined;
		throw error;
	}
}

/** A conversation runs the same few commands again and again. */
const recentScripts = new Map<string, Script | undefined>();
const mostRecent = 50;

/** Nothing if the command is not valid shell. */
export function readScript(command: string): Script | undefined {
	if (recentScripts.has(command)) return recentScripts.get(command);
	if (recentScripts.size >= mostRecent) recentScripts.clear();
	const script = parseScript(command);
	recentScripts.set(command, script);
	return script;
}

/** A command on one line that does the same, without its comments; nothing if that cannot be done, as for a here-document. */
export function joinLines(command: string): string | undefined {
	if (!command.trim().includes('\n')) return command.trim();
	if (command.includes('<<') || !readScript(command)) return undefined;
	const joined = parse(command)
		.commands.map(({pos, end}) => command.slice(pos, end).trim().replace(/;$/, ''))
		.map(text => (/\s#/.test(text) ? text : text.replace(/\\\n/g, '').replace(/(?<=&&|\|)\s*\n/g, ' ')))
		.reduce((line, text) => (line === '' ? text : `${line}${line.endsWith('&') ? '' : ';'} ${text}`), '');
	return joined.includes('\n') ? undefined : joined;
}
