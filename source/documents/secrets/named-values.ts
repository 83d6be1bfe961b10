// Secrets that are known by the name that they stand under, or close to.
import {
	joints,
	longestJudged,
	matchAt,
	type Name,
	readName,
	readValue,
	restOfLine,
	restOfValue,
} from './assignments.js';
import {isNoValue, isWordy, looksGenerated, looksLikeKey} from './harmless.js';
import {isPhrase, isSecret} from './judge-value.js';
import {nameSign} from './names.js';

export type Secret = {
	start: number;
	end: number;
	kind: 'token' | 'key' | 'password' | 'credentials' | 'e-mail address';
	replacement?: string;
};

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

export function* findNamedValues(text: string): Generator<Secret> {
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
