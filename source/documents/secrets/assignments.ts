// Reads a name and the value that is given to it, in whatever syntax joins the two.
import {judgeName, type NameKind} from './names.js';

/** `before` is the line up to the name. */
export type Name = {text: string; kind: NameKind; before: string; isSetWithColon: boolean};

/**
 * How a value is joined to its name.
 * - `data`: what follows is a value for certain, as in `--password x` or `<password>x`.
 * - `tight`: `name=x`, which is a variable or a parameter, or else a keyword argument in code.
 * - `loose`: `name: x` or `name = x`, which is a setting, or else code or prose.
 * - `code`: only a string in quotes is a value.
 * - `prose`: only what could be no word is a value.
 */
export type Syntax = 'data' | 'tight' | 'loose' | 'code' | 'prose';

/** `after` is what may stand between the name and its value, and `before` what must come before the name. */
type Joint = {syntax: Syntax; after: RegExp; before?: RegExp};

const raw = String.raw;

/** The step to a line's content, over the prefix that grep, diff or a viewer gives it. */
const nextLine = raw`(?:\r?\n|\\n)(?:[\w./-]{0,99}\d[:\t→-]|[ \t]{0,8}\d{1,6}[\t→]|[+>-])?[ \t]{0,40}`;
/** What may close a name: a quote, also an escaped one, or Markdown's marks. */
const close = raw`(?:\\{0,3}["'\x60]|\*{1,2}){0,2}`;
const gap = raw`[ \t]{0,40}`;

const joint = (syntax: Syntax, after: string, before?: RegExp): Joint => ({
	syntax,
	after: new RegExp(after, 'iy'),
	before,
});

/** The first that fits and leads to a secret counts. */
export const joints: Joint[] = [
	// A default: `${NAME:-x}`, `getenv("NAME", "x")`, `env.NAME || "x"`.
	joint('data', ':[-=]?(?![?+])', /\$\{$/),
	joint('code', raw`(?:${close}[\])]?${gap}(?:\|\||\?\?|\?:)|${close}[\])] or )${gap}`),
	// A name and a value as two fields: Kubernetes, ECS, .NET, Spring, property lists and Terraform.
	joint(
		'data',
		raw`${close},?${gap}(?:${nextLine})?${close}(?:parameter)?value${close}${gap}[:=]${gap}`,
		/(?:name|key)\W{1,8}$/i,
	),
	joint('data', raw`${close}[^<>\n]{0,80}? (?:--)?(?:value|body|secret-string)[= ]`, /(?:name|key|id|set)\W{1,4}$/i),
	joint('data', raw`<\/(?:key|name)>${gap}(?:${nextLine})?<(?:string|value)>`),
	joint('data', raw`${close}>(?:<!\[CDATA\[)?`, /(?:name|key)=["']$/),
	joint('code', raw`" \{(?:[^{}\0]{0,300}?\s)?default${gap}=${gap}`, /variable "$/),
	// XML.
	joint(
		'data',
		raw`(?: [^<>\n]{0,99})?>${gap}(?:${nextLine})?(?:<!\[CDATA\[)?(?=[^<\n]{1,4000}(?:${nextLine})?(?:<\/|$))`,
		/<(?:\w+:)?$/,
	),
	// YAML's block, and a value on the line after its name.
	joint('data', raw`:${gap}[|>][-+]?${gap}${nextLine}(?=\S+${gap}(?:$|[\r\n]))`),
	joint('code', raw`${close}${gap}[:=]${gap}[([]?${gap}${nextLine}(?=["'][^\n"']{1,4000}["'](?!${gap}[:=]))`),
	// An assignment, with or without a type.
	joint(
		'code',
		raw`\??(?::${gap}[&\w.<>[\]|?' ]{1,40}?| (?:string|\[\]byte|text|varchar\S{0,9})|\[\d{0,4}\])${gap}:?=${gap}`,
	),
	joint('tight', raw`${close}\]?=(?![=>~\s])`),
	joint('loose', raw`${close}\]?${gap}(?:[:?]?=(?![=>~])|:(?![:=])|：)(?:[*_]{1,2}(?=\s))?${gap}`),
	joint('code', raw`${close}\]?${gap}(?:=>|<-|[=!]==?| to )${gap}`),
	// A call: `define('NAME', 'x')`, `setPassword("x")`.
	joint('code', raw`["'],${gap}(?:default ?[=:] ?)?`, /(?:\(|[[,] ?(?=["']-))\s?["':]-{0,2}$/),
	joint('code', raw`(?<=(?:\b(?:set|with)\w{1,40}|\.(?:password|secret|api_?key|\w{0,9}token)))\(`),
	// A flag, and commands and files that set a name to the next word.
	joint('data', raw` {1,4}(?![-<|&])`, /(?:^|\s)--?$/),
	joint(
		'data',
		raw`${close}[ \t]{1,40}(?![-=])`,
		/(?:\b(?:ENV|ARG|setx|[sS]et[eE]nv)|\bset -[gxU]{1,3}|(?:config(?:ure)?|secrets)(?: set| --\w+)|\blogin \S+|\bfastcgi_param) +["']?(?:\S+[:/])?$/,
	),
	joint('code', raw`[ \t]{1,40}(?:N(?='))?`, /(?:#define|\b(?:with|encrypted|login|user \S+|role \S+)) +$|^\s*$/i),
	joint('data', raw`(?<=requirepass|masterauth|auth_pass|rootpw|bindpw)[ \t]{1,40}(?=\S+${gap}(?:$|[\r\n]))`),
	// Prose, a table's row, and two columns.
	joint(
		'prose',
		raw`${close}(?: (?:for|of|on|to) [^\n:=]{1,60}?| \([^\n()]{1,40}\))?(?: (?:is|was|to|as|be)(?: now| still| set to)?:?|${close}:${close}| [-–—→]| ->) ${close}(?<![\x60"'])`,
	),
	joint('prose', raw`${close}(?: (?:for|of|on|to) [^\n:=]{1,60}?)? (?:is|was|to)(?: now| still| set to)?:? `),
	joint('prose', raw`${close}${gap}[|│]${gap}`),
	joint('prose', raw`:${gap}${nextLine}(?=[^\s:]+${gap}(?:$|[\r\n]))`),
	joint('prose', raw`${close}[ \t]{1,40}`),
];

/** A value is judged by this much of it. */
export const longestJudged = 500;

const quotedValue =
	/(?:(?:\[\]byte|String::from|Buffer\.from|Secret\w{0,6}(?:::new)?|Some)\(|[bruL@]|\*\*)?(?<quote>\\{0,3}["'`]|[“‘])(?:\k<quote>{2})?(?<value>(?:\\.|[^\n\0\\]){0,8000}?)(?:\k<quote>|[”’])/dy;
const bareValue = new RegExp(raw`(?:(?!\\[nr]|</|\]\]>)[^\s\0]){1,${longestJudged}}`, 'y');
export const restOfValue = /[^\s\0"'`\\<&;]*/y;

export type Value = {text: string; start: number; isQuoted: boolean; after: string};

export function matchAt(pattern: RegExp, text: string, position: number) {
	pattern.lastIndex = position;
	return pattern.exec(text);
}

export const restOfLine = (text: string, from: number) => text.slice(from, from + 200).split(/\r?\n|\\n/, 1)[0] ?? '';

/** A bare value ends where the text around it goes on: at the next parameter, or at a mark that closes something. */
function trimBare(value: string, {before}: Name): string {
	const inQuery = /[?&](?:amp;)?$/.test(before);
	let text = value.split(inQuery ? /[&"'`<>)]/ : /[;&,](?=[\w .-]{1,40}=)|\\?["'`](?![A-Za-z\d])/, 1)[0] ?? '';
	if (before.endsWith('${')) return text.split('}', 1)[0] ?? '';
	const closesNothing = (open: string, close: string) => text.endsWith(close) && !text.includes(open);
	while (/[,;.]$|\):$/.test(text) || closesNothing('(', ')') || closesNothing('{', '}') || closesNothing('[', ']'))
		text = text.slice(0, -1);
	return text;
}

export function readValue(text: string, at: number, name: Name): Value | undefined {
	const quoted = matchAt(quotedValue, text, at);
	const [start, end] = quoted?.indices?.groups?.value ?? [];
	if (quoted && start !== undefined)
		return {text: text.slice(start, end), start, isQuoted: true, after: restOfLine(text, at + quoted[0].length)};
	// A quote that is never closed belongs to an output that was cut.
	const from = /["']/.test(text[at] ?? '') ? at + 1 : at;
	const bare = trimBare(matchAt(bareValue, text, from)?.[0] ?? '', name);
	return bare ? {text: bare, start: from, isQuoted: false, after: restOfLine(text, from + bare.length)} : undefined;
}

const nameCharacter = /[\w.-]/;
const longestName = 80;

/** The name around a position. Two or three words, as in "API key", are one name. */
export function readName(text: string, at: number): {name: Name | undefined; end: number} {
	let start = at;
	let end = at;
	while (at - start < longestName && nameCharacter.test(text[start - 1] ?? '')) start--;
	while (end - at < longestName && nameCharacter.test(text[end] ?? '')) end++;
	if (text[start - 1] === '\\' && /[nrt]/.test(text[start] ?? '') && start < at) start++;
	// grep joins a file's name and a line's number to the line with hyphens.
	start += /^(?:.*-\d+-|\d+-)?[.-]*/.exec(text.slice(start, at))?.[0].length ?? 0;
	const found = text.slice(start, end);
	const lead = text.slice(Math.max(0, start - 200), start);
	const qualifier = /^(?:key|phrase)$/i.test(found) ? (/[A-Za-z]+ $/.exec(lead.slice(-20))?.[0] ?? '') : '';
	const kind = judgeName(qualifier + found);
	const before = lead.slice(lead.lastIndexOf('\n') + 1);
	return {name: kind && {text: found, kind, before, isSetWithColon: text[end] === ':'}, end};
}
