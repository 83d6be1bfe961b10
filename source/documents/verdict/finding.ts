/** One piece of advice on a document. Its line is counted from 1. */
export type Finding = {rule: string; line: number; message: string};

export const byLine = (one: Finding, other: Finding) => one.line - other.line;

/** A finding may quote a path or a command, and that may hold a secret. */
export async function redactFindings(findings: readonly Finding[]): Promise<Finding[]> {
	// The scanner is slow to load, and a receiver's hook imports this file.
	const {Redactor} = await import('../secrets/redact.js');
	const messages = [...new Set(findings.map(({message}) => message))];
	const redacted = await new Redactor().cleanAll(messages);
	const replacements = new Map(messages.map((message, index) => [message, redacted[index]]));
	return findings.map(finding => ({...finding, message: replacements.get(finding.message) ?? ''}));
}
