import {readFileSync} from 'node:fs';
import {type ParseError, parse, printParseErrorCode} from 'jsonc-parser';
import {decodeText} from '../text/decode.js';

/** The line and the cause, such as "at line 3: comma expected". It never quotes the file, which may hold a secret. */
function describeError(text: string, {error, offset}: ParseError): string {
	const line = text.slice(0, offset).split('\n').length;
	const cause = printParseErrorCode(error).replace(/\B[A-Z]/g, ' $&');
	return `at line ${line}: ${cause.toLowerCase()}`;
}

/**
 * Reads JSON that a person wrote, in UTF-8 or with a byte-order mark, with comments and trailing commas.
 * `refuse` turns a cause into the error to throw. Without `ifEmpty`, a file that holds no value is refused.
 */
export function readUsersJson(path: string, refuse: (cause: string) => Error, ifEmpty?: unknown): unknown {
	const text = decodeText(readFileSync(path)).trimEnd();
	const errors: ParseError[] = [];
	const value: unknown = parse(text, errors, {allowTrailingComma: true, allowEmptyContent: true});
	if (errors[0]) throw refuse(`is not valid JSON ${describeError(text, errors[0])}`);
	if (value !== undefined) return value;
	if (ifEmpty === undefined) throw refuse('is empty');
	return ifEmpty;
}
