// Decides whether the value under a secret's name is the secret itself, or only code or prose about it.
import type {Name, Syntax, Value} from './assignments.js';
import {
	isCommonWord,
	isNoValue,
	isOtherLiteral,
	isPath,
	isType,
	isUsualVariable,
	isWordy,
	looksGenerated,
} from './harmless.js';
import {speaksOfSecret} from './names.js';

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
export const isMixed = (text: string) =>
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
export const isPhrase = (after: string) =>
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

export function isSecret(name: Name, value: Value, syntax: Syntax, joinedBy: string): boolean {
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
