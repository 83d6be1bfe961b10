import {readAsset} from '../store/assets.js';
import {fill} from '../text/template.js';

export const documentTemplate = () => readAsset('templates/document.md');

export function scribePrompt(goal: string | undefined): string {
	return fill(readAsset('templates/scribe.md'), {goal: goal ?? 'to continue this work', template: documentTemplate()});
}

/** Models sometimes put the whole answer in a code fence. */
export function unwrapAnswer(answer: string): string {
	const text = answer.trim();
	return `${/^(`{3,})(?:markdown|md)?\n([\s\S]*)\n\1$/.exec(text)?.[2] ?? text}\n`;
}
