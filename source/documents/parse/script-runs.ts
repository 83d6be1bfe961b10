// The files that a step runs, as far as its words tell.
import {type Block, codeSpans} from './outline.js';

const interpreter = /^((ba|z|da|k|fi)?sh|source|\.|python[\d.]*|node|tsx|ts-node|deno|bun|ruby|perl|php|pwsh|run)$/;
const runVerb = /^((re-?)?run(ning)?|execute|launch|invoke)$/i;
const scriptEnding = /\.((ba|z)?sh|py|[cm]?[jt]s|rb|pl|php|ps1)$/;
const testFile = /[._](test|spec)\.\w+$|(^|\/)test_\w+\.py$/;
const commandBreak = /&&|[;|\n(]/;
/** What may stand before a program: a prompt, a setting, a flag, or a program that starts another. */
const preamble = /^(\$|\w+=.*|-.*|sudo|env|time|nohup|exec|npx|uv|poetry|go)$/;
const pathWord = /^[\p{L}\p{N}_.@+/-]{1,1024}$/u;

const splitWords = (text: string) => text.split(/[\s`"'*]+/).filter(Boolean);
const isPath = (word: string) => pathWord.test(word) && /[./]/.test(word);

/** `isSurelyRun` tells a command from the mere name of a file, which looks the same when it has no arguments. */
function findInCommand(command: string, isSurelyRun: boolean): string[] {
	const words = splitWords(command);
	const at = words.findIndex(word => !preamble.test(word) && !interpreter.test(word));
	const program = words[at];
	if (!program || !isPath(program)) return [];
	return isSurelyRun || words.length > 1 ? [program] : [];
}

const findInCode = (code: string, isSurelyRun: boolean) =>
	code.split(commandBreak).flatMap((command, index) => findInCommand(command, isSurelyRun || index > 0));

/** "Run scripts/seed.sh", "then bash seed.sh", and "./seed.sh" at the start of a step or after "with". */
function findInProse(text: string): string[] {
	const words = splitWords(text).map(word => word.replace(/^\(|[.,;:)]{1,3}$/g, ''));
	return words.filter((word, index) => {
		const before = words[index - 1] ?? 'with';
		if (!isPath(word)) return false;
		if (word.startsWith('./') && /^(with|using|via|then)$/i.test(before)) return true;
		const isRun = runVerb.test(before) || interpreter.test(before);
		return isRun && (scriptEnding.test(word) || word.includes('/'));
	});
}

/** A test is left out, since it is the project's test runner that vouches for it. */
export function findScriptRuns({kind, text}: Block): string[] {
	const runs =
		kind === 'code'
			? findInCode(text, true)
			: [...codeSpans(text).flatMap(span => findInCode(span, false)), ...findInProse(text)];
	return [...new Set(runs.map(path => path.replace(/^\.\//, '')))].filter(path => !testFile.test(path));
}
