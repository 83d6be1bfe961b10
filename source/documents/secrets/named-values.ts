// Secrets that are known by the name that they stand under, in whatever syntax joins the two.
import {
	isCommonWord,
	isNoValue,
	isOtherLiteral,
	isPath,
	isType,
	isUsualVariable,
	isWordy,
	looksGenerated,
	looksLikeKey,
} from './harmless.js';
import {judgeName, type NameKind, nameSign, speaksOfSecret} from './names.js';

export type Secret = {
	start: number;
	end: number;
	kind: 'token' | 'key' | 'password' | 'credentials' | 'e-mail address';
	replacement?: string;
};

/** `before` is the line up to the name. */
type Name = {text: string; kind: NameKind; before: string; isSetWithColon: boolean};

/**
 * How a value is joined to its name.
 * - `data`: what follows is a value for certain, as in `--password x` or `<password>x`.
 * - `tight`: `name=x`, which is a variable or a parameter, or else a keyword argument in code.
 * - `loose`: `name: x` or `name = x`, which is a setting, or else code or prose.
 * - `code`: only a string in quotes is a value.
 * - `prose`: only what could be no word is a value.
 */
type Syntax = 'data' | 'tight' | 'loose' | 'code' | 'prose';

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
const joints: Joint[] = [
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
const longestJudged = 500;

const quotedValue =
	/(?:(?:\[\]byte|String::from|Buffer\.from|Secret\w{0,6}(?:::new)?|Some)\(|[bruL@]|\*\*)?(?<quote>\\{0,3}["'`]|[“‘])(?:\k<quote>{2})?(?<value>(?:\\.|[^\n\0\\]){0,8000}?)(?:\k<quote>|[”’])/dy;
const bareValue = new RegExp(raw`(?:(?!\\[nr]|</|\]\]>)[^\s\0]){1,${longestJudged}}`, 'y');
const restOfValue = /[^\s\0"'`\\<&;]*/y;

type Value = {text: string; start: number; isQuoted: boolean; after: string};

function matchAt(pattern: RegExp, text: string, position: number) {
	pattern.lastIndex = position;
	return pattern.exec(text);
}

const restOfLine = (text: string, from: number) => text.slice(from, from + 200).split(/\r?\n|\\n/, 1)[0] ?? '';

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

function readValue(text: string, at: number, name: Name): Value | undefined {
	const quoted = matchAt(quotedValue, text, at);
	const [start, end] = quoted?.indices?.groups?.value ?? [];
	if (quoted && start !== undefined)
		return {text: text.slice(start, end), start, isQuoted: true, after: restOfLine(text, at + quoted[0].length)};
	// A quote that is never closed belongs to an output that was cut.
	const from = /["']/.test(text[at] ?? '') ? at + 1 : at;
	const bare = trimBare(matchAt(bareValue, text, from)?.[0] ?? '', name);
	return bare ? {text: bare, start: from, isQuoted: false, after: restOfLine(text, from + bare.length)} : undefined;
}

const isVariableName = (name: string) => /^[A-Z][A-Z\d_]*$/.test(name);

/** What may come before a setting on its line: a viewer's prefix, indentation, a list's mark, a comment's or a quote. */
const startOfSetting = /(?:^|\\n|[\w./-]\d*[:-]\d+[:-]|\.\w{1,10}:|\d[\t→:)]| \|)[\s>+*#/;"'`-]*$/;
const endOfSetting = /^["'`]?\s*(?:$|#|\\$)/;

const declaration =
	/\b(?:const|let|var|val|final|static|readonly|private|public|pub|mut|return|String|string|auto)\s+$|[$@]$/;
const path = /^[&*@!:]{0,2}[A-Za-z_$][\w$]*(?:(?:\??\.|::|->|!\.)[A-Za-z_$][\w$]*)*/;

/** A call, a member, an index or a generic type. */
function isExpression({text, after}: Value): boolean {
	const head = path.exec(text)?.[0];
	if (!head) return /^(?:[([{]|[&*!]+[([]|\/[\^[(\\]|[.:][a-z]\w*$|\\|\|\w+\||#\w+$)/i.test(text) && !isMixed(text);
	if (!head.split(/\W+/).every(part => isWordy(part) || isWordy(part.replace(/\d$/, '')))) return false;
	const rest = text.slice(head.length);
	if (/^[!?]?[([<{]/.test(rest))
		return /^.{1,2}$|^..?["'`]|[)\]>}][!?]*$|[)\]>][.,;?[]/.test(rest) || /[)\]>}(]/.test(after) || /^\($/.test(rest);
	return /^[!?]?$|^[,;)]/.test(rest) && /\.|::|->|^[&*@!:]/.test(head);
}

/** Letters and digits in turn, or with a mark among them, as in a password that a person made. */
const isMixed = (text: string) =>
	/[A-Za-z]/.test(text) &&
	((/\d/.test(text) && !isWordy(text)) || /\w[!@#$%^&*]+\w/.test(text) || looksGenerated(text));

/** Whether a lone word is a setting's value, and not a variable, a type or the start of a sentence. */
function isWordASecret(name: Name, {text, after}: Value, syntax: Syntax): boolean {
	if (isType(text) || isUsualVariable(text) || isCommonWord(text)) return false;
	if (/^[A-Z_]+$/.test(text) && (text.includes('_') || speaksOfSecret(text))) return false;
	const isSetting = startOfSetting.test(name.before) && endOfSetting.test(after);
	const isVariable = isVariableName(name.text);
	if (/^[ \t]*\w+, /.test(name.before) && !name.before.includes(':') && syntax === 'loose' && !isVariable) return false;
	if (syntax === 'data') return !name.before.endsWith('-') || !/^(?:flag|option|argument|and|instead|\w+s)$/.test(text);
	if (isVariable) return syntax === 'tight' || endOfSetting.test(after) || isPhrase(after);
	const isName =
		speaksOfSecret(text) &&
		!/^(?:my|super|top|very|strong|some)/i.test(text) &&
		/^[\w$]+$/.test(text) &&
		/^(?:pass\w{0,6}|pwd?|token|secret|key)$|_|[a-z][A-Z]|^[A-Z]/.test(text);
	if (isName || text.toLowerCase() === name.text.toLowerCase()) return false;
	if (syntax === 'tight') return !/^[,)]/.test(after) && !/[(,]\s*$/.test(name.before);
	if (!isSetting)
		return name.kind === 'password' && (isPhrase(after) ? startOfSetting.test(name.before) : isLabel(name, after));
	if (/^(?:self|this)\./.test(name.text) || (text.includes('_') && !name.isSetWithColon)) return false;
	return (
		name.kind === 'password' || (text.length >= 8 && !/^[A-Z]|[a-z][A-Z]/.test(text) && !/^token$/i.test(name.text))
	);
}

/** As in "user: admin, password: swordfish", where no brace or bracket shows it to be code. */
const isLabel = ({before}: Name, after: string) => /^[,.]?\s*$/.test(after) && !/[({]|^\s+$|\.$/.test(before);

/** The further words of a passphrase. */
const isPhrase = (after: string) =>
	/^(?: [a-z]{3,12}){2,23}(?: \d{1,4})?$/.test(after) &&
	!after.trim().split(' ').some(isCommonWord) &&
	!speaksOfSecret(after);

/** A label, a message or another name, as in `password: "Enter your password"` or `TOKEN_KEY = "auth_token"`. */
function isAboutSecret(name: Name, text: string): boolean {
	if (/\s/.test(text)) {
		const words = text.split(/\s+/);
		const isSentence =
			/^\p{Lu}\p{Ll}+ \p{Ll}|[.:?…] ?$|^\s|\s$/u.test(text) || words.some(word => /^[{$%<]/.test(word));
		return !looksGenerated(text) && (isSentence || speaksOfSecret(text) || words.filter(isCommonWord).length > 1);
	}
	if (!/^[A-Za-z_.:-]+$/.test(text) || !isWordy(text)) return false;
	const plain = (words: string) => words.replace(/[^a-z]/gi, '').toLowerCase();
	const isOtherName = /^[A-Z]+(?:_[A-Z]+)+$|^[Xx]-|^\w+\.\w+\.\w|^[A-Z]?[a-z]+:$/.test(text) && speaksOfSecret(text);
	const isKeyOfSecret = /key$/i.test(name.text) && /token$|^api.?key$/i.test(text);
	return isOtherName || isKeyOfSecret || plain(name.text).includes(plain(text)) || isType(text);
}

function isSecret(name: Name, value: Value, syntax: Syntax, joinedBy: string): boolean {
	const {text, isQuoted, after} = value;
	const isPassword = name.kind === 'password';
	const isVariable = syntax === 'tight' && isVariableName(name.text);
	// A variable that holds a password is named for it, so another word after a `$` is the password itself.
	if (isVariable && isPassword && /^\$[a-z][A-Za-z]{6,}$/.test(text) && !/pass|pw|secret|token/i.test(text))
		return true;
	if (isPassword && !isQuoted && syntax !== 'prose' && isVariableName(name.text) && isPhrase(after)) return true;
	if (
		text.length < (isPassword ? 4 : 6) ||
		isNoValue(text) ||
		isPath(text) ||
		isOtherLiteral(text) ||
		/^\w+:\/\//.test(text)
	)
		return false;
	if (!isPassword && !/[A-Za-z\d]/.test(text)) return false;
	if (!isQuoted && (syntax === 'code' || (declaration.test(name.before) && syntax === 'loose'))) return false;
	// YAML has no members, and a line of code has a comma or a known object.
	const isDotted = isPassword && /^[A-Z][a-z]+\.[A-Za-z]+$/.test(text) && after === '' && !speaksOfSecret(text);
	if (!isQuoted && !isDotted && isExpression(value) && !(syntax === 'data' && !/[([]/.test(text))) {
		if (!isVariable || /\(\)|[([]["']|\.[A-Z_]{4,}|[([]$/.test(text) || /^[,)]/.test(after)) return false;
	}
	if (name.kind === 'possible') return isPossibleSecret(name, text, syntax);
	// A test runner's line.
	if (name.text === 'PASS' && syntax !== 'tight') return false;
	if (syntax === 'prose') {
		if (/^pass$/i.test(name.text)) return false;
		if (
			isQuoted &&
			isPassword &&
			/^[^\W_]+(?: [^\W_]+)*$/.test(text) &&
			!isAboutSecret(name, text) &&
			!speaksOfSecret(text)
		)
			return !isType(text);
		if (/\s|^\w+=|[()[\]{}]|^--/.test(text)) return false;
		if (isPassword && joinedBy.endsWith(' is ') && /^\.?\s*$/.test(after) && isNoun(text)) return true;
		return isPassword ? isMixed(text) : text.length >= 12 && looksGenerated(text);
	}
	if (isQuoted && isVariable && /^[a-z ]+$/.test(text) && text.includes(' ')) return true;
	if (isQuoted) return !isAboutSecret(name, text) && !isPlainToken(name, text);
	if (/^[\d_.]+$/.test(text))
		return isPassword ? !/^pass$/i.test(name.text) : text.length >= 10 || isVariableName(name.text);
	if (/^[\p{L}_$-]+[?:]?$/u.test(text.replace(/\d/g, '')) && isWordy(text)) return isWordASecret(name, value, syntax);
	return !isType(text) && (isMixed(text) || syntax !== 'loose' || endOfSetting.test(after));
}

/** A long word that does not describe, as the last of "the password is …". */
const isNoun = (word: string) =>
	/^[a-z]{8,}$/.test(word) &&
	!isCommonWord(word) &&
	!/(?:ed|en|ing|ly|ble|ive|[ao]ry|[ae]nt|al|ure|ous|ic|text|ar|less|where|ion|[ae]te|ique|ct|case|word|ough)$/.test(
		word,
	);

/** Parsers and style sheets have tokens too. */
const isPlainToken = (name: Name, text: string) =>
	/token$/i.test(name.text) &&
	!isVariableName(name.text) &&
	!/api|auth|access|refresh|bot/i.test(name.text) &&
	isWordy(text);

/** In a variable such as `STRIPE_KEY`, less is enough than under a plain `key`. */
function isPossibleSecret(name: Name, text: string, syntax: Syntax): boolean {
	if (/\s/.test(text) && !isVariableName(name.text)) return false;
	if (syntax === 'prose')
		return text.length >= 20 && /^[\w+/=-]+$/.test(text) && looksGenerated(text) && !isIdentifier(text);
	if (/^[A-Z\d]+_[A-Z\d_]+$/.test(name.text)) {
		if (/^\d+$/.test(text)) return /PIN$/.test(name.text) || text.length >= 12;
		return (
			isMixed(text) ||
			((syntax === 'tight' || name.isSetWithColon) && /_KEY$/.test(name.text) && /^[a-z][a-z_-]{9,}$/.test(text))
		);
	}
	if (/^(?:key|session|sid|seed|pin)$/i.test(name.text) && isIdentifier(text) && !/[?&]$/.test(name.before))
		return false;
	return (
		text.length >= 12 &&
		!/\.[a-z]{2,4}$/.test(text) &&
		(looksGenerated(text) || (/auth|cred/i.test(name.text) && isMixed(text)))
	);
}

/** A UUID or a commit's hash. */
const isIdentifier = (text: string) => /^[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}$|^[\da-f]{40}$/i.test(text);

const nameCharacter = /[\w.-]/;
const longestName = 80;

/** The name around a position. Two or three words, as in "API key", are one name. */
function readName(text: string, at: number): {name: Name | undefined; end: number} {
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

function findAfter(text: string, name: Name, end: number): Secret | undefined {
	// The first branch of a conditional expression.
	if (/ \? ["']?$/.test(name.before)) return undefined;
	for (const {syntax, after, before} of joints) {
		const joined = matchAt(after, text, end);
		if (!joined || before?.test(name.before) === false) continue;
		const value = readValue(text, end + joined[0].length, name);
		if (!value || !isSecret(name, value, syntax, joined[0])) continue;
		let length = value.text.length;
		if (!value.isQuoted && isPhrase(value.after) && syntax !== 'prose') length += value.after.length;
		else if (!value.isQuoted && length === longestJudged)
			length += matchAt(restOfValue, text, value.start + length)?.[0].length ?? 0;
		return {kind: name.kind === 'password' ? 'password' : 'token', start: value.start, end: value.start + length};
	}
	return undefined;
}

/** A word with a number or a mark, as people make passwords, and no name of a standard, a file or a version. */
const looksLikePassword = (word: string) =>
	/^(?=.*[A-Za-z]{2})(?=.*\d)[^/:=.]{8,64}$/.test(word) &&
	!/^[\da-f-]+$|^--|_|\d-?(?:bit|char|byte|digit)|^(?:rfc|cve|iso|pkcs|sha|cp|win|utf|python|oauth)-?\d|^[A-Z]+-\d+$/i.test(
		word,
	) &&
	!isWordy(word) &&
	!isNoValue(word) &&
	(/[A-Za-z]\d{2,}\W?$|\w[!@#$%^&*]|[A-Za-z]\d[a-z]/.test(word) || looksGenerated(word));

const nearWord =
	/(?<![^\s"'`(,])(?<!(?:user|name|id|login|email|host|for|as|account)\W{1,4})[^\s"'`()[\]{}<>,;\\]+(?![^\s"'`),;])/gi;

/** Where no syntax fits, as in a sentence or among a call's arguments: a word close by that could be nothing else. */
function findNearby(text: string, name: Name, end: number): Secret | undefined {
	if (name.kind === 'possible' ? !/^(?:keys?|credentials?|creds)$/i.test(name.text) : /^(?:pass|pwd)$/i.test(name.text))
		return undefined;
	if (/(?:public|publishable|host|ssh) $/i.test(name.before)) return undefined;
	const takesPassword = name.kind === 'password' || /^cred/i.test(name.text);
	const isFit = (word: string) =>
		(takesPassword && looksLikePassword(word)) || (/^[\w+/-]+=*$/.test(word) && looksLikeKey(word));
	const ahead = /(\S+?)["'`]? (?:as|is) (?:the|my|your|our|its) (?:\w+ )?$/.exec(name.before.slice(-100));
	const from = ahead ? end - name.text.length - ahead[0].length : end;
	for (const {index, 0: found} of restOfLine(text, from).matchAll(nearWord)) {
		const word = found.replace(/[.:]$/, '');
		if (index > 60) break;
		if (isFit(word))
			return {kind: takesPassword ? 'password' : 'token', start: from + index, end: from + index + word.length};
	}
	return undefined;
}

function* findUnderNames(text: string): Generator<Secret> {
	let position = 0;
	for (let sign = matchAt(nameSign, text, 0); sign; sign = matchAt(nameSign, text, position)) {
		const {name, end} = readName(text, sign.index);
		const secret = name && findAfter(text, name, end);
		const nearby =
			name && !secret && !/^\W{0,4}\[redacted/.test(text.slice(end, end + 14)) && findNearby(text, name, end);
		if (secret) yield secret;
		else if (nearby) yield nearby;
		position = secret?.end ?? end;
	}
}

const tableHeader =
	/(?<mark>[|,\t│])[ *"]{0,40}(?:password|passwd|(?:api|access|secret)[ _]?(?:key|token)|secret|token)[ *"]{0,40}(?:\k<mark>[^\n]{0,300})?\r?$/gim;

/** A column of a table or a CSV file whose heading is a secret's name. */
function* findInColumns(text: string): Generator<Secret> {
	let position = 0;
	for (let header = matchAt(tableHeader, text, 0); header; header = matchAt(tableHeader, text, position)) {
		const mark = header.groups?.mark ?? '';
		const lead = text.slice(Math.max(0, header.index - 300), header.index);
		const kinds = (lead.slice(lead.lastIndexOf('\n') + 1) + header[0])
			.split(mark)
			.map(cell => (/^[\w *"\r]*$/.test(cell) ? judgeName(cell) : undefined));
		position = header.index + header[0].length;
		for (let row = matchAt(nextRow, text, position); row; row = matchAt(nextRow, text, position)) {
			const cells = row[0].split(mark);
			if (cells.length !== kinds.length && !/^[\s|+:-]+$/.test(row[0])) break;
			for (const [column, cell] of cells.entries()) {
				const value = cell.trim().replace(/^["`]|["`]$/g, '');
				const kind = kinds[column] === 'password' ? 'password' : 'token';
				const isValue = /^[^\s()]{6,}$/.test(value) && !isNoValue(value);
				const start = position + cell.indexOf(value);
				if (kinds[column] && isValue && (kind === 'password' ? isMixed(value) : looksGenerated(value)))
					yield {kind, start, end: start + value.length};
				position += cell.length + 1;
			}
			position--;
		}
	}
}

const nextRow = /\n[^\n\0]+/y;

/** Every value in the data of a Kubernetes Secret is a secret, whatever its name. kubectl prints `data` before `kind`. */
function* findInManifests(text: string): Generator<Secret> {
	if (!/kind"?: "?Secret\b/.test(text)) return;
	for (const {index, 0: block} of text.matchAll(dataBlock)) {
		const before =
			text
				.slice(Math.max(0, index - 2000), index)
				.split(/---|\0/)
				.at(-1) ?? '';
		const after = text.slice(index + block.length, index + block.length + 200);
		const kind =
			/^[^\n]*\n(?:\s*\},\n)?[^\n]*kind"?: "?(\w+)/.exec(after) ?? [...before.matchAll(/kind"?: "?(\w+)/g)].at(-1);
		if (kind?.[1] !== 'Secret') continue;
		for (const entry of block.matchAll(/: "?(?<value>[^\s"|>{][^\s"]{3,})/dg)) {
			const [start = 0, end = 0] = entry.indices?.groups?.value ?? [];
			if (!isNoValue(block.slice(start, end))) yield {kind: 'token', start: index + start, end: index + end};
		}
	}
}

const dataBlock = /^(?<indent>[ +-]{0,40})"?(?:data|stringData)"?:(?: \{)?\r?(?:\n\k<indent> [^\n]+)+/gm;

export function* findNamedValues(text: string): Generator<Secret> {
	yield* findUnderNames(text);
	yield* findInColumns(text);
	yield* findInManifests(text);
}
