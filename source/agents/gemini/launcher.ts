import {commandLineLauncher} from '../command-line.js';

// Gemini reads files only in its workspace, so the document's folder is added to that.
export const launcher = commandLineLauncher('gemini', () => [
	'gemini',
	'--include-directories={folder}',
	'--prompt-interactive={prompt}',
]);
