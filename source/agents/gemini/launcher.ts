import {commandLineLauncher} from '../command-line.js';
import {bareVersionLine, type Requirement} from '../version-check.js';

/** The oldest is the first release that has hooks on by default. */
export const requirement: Requirement = {
	name: 'gemini',
	title: 'Gemini',
	npmPackage: '@google/gemini-cli',
	oldest: '0.26.0',
	versionLine: bareVersionLine,
};

// Gemini reads files only in its workspace, so the document's folder is added to that.
const commandLine = () => ['gemini', '--include-directories={folder}', '--prompt-interactive={prompt}'];

export const launcher = commandLineLauncher('gemini', commandLine, requirement);
