// The values that a project's own `.env` files hold under secrets' names. They are secrets wherever they appear.
import {readdirSync, readFileSync} from 'node:fs';
import {homedir} from 'node:os';
import {join} from 'node:path';
import {parse} from 'dotenv';
import {worktreeFolders} from '../../git/checkout.js';
import {openedRoots} from '../../store/project.js';
import {attempt, tryStat} from '../../system/files.js';
import {decodeText} from '../../text/decode.js';
import {isNoValue, isPath, isWordy} from './harmless.js';
import type {Secret} from './named-values.js';
import {anyOf, judgeName} from './names.js';
import {findByPattern} from './patterns.js';

const envFile = /^\.env(?:rc)?(?:[._-].+)?$|\.env$|^\.(?:dev\.vars|flaskenv)/;
const exampleFile = /example|sample|template|\.dist$|\.tpl$|\.[jt]s$|\.swp$/i;
const largestFile = 1024 * 1024;

const isOthersFolder = anyOf(String.raw`
	\.git node_modules \.?venv __pycache__ site-packages vendor target Pods \.(next|nuxt|gradle|tox|cache|terraform|turbo)`);
/** In one checkout, the shallowest first. */
const mostFolders = 2000;

function listEnvFiles(top: string, checkouts: readonly string[]): string[] {
	const files: string[] = [];
	const folders = [top];
	for (const folder of folders) {
		for (const entry of attempt(() => readdirSync(folder, {withFileTypes: true})) ?? []) {
			const {name} = entry;
			if (!entry.isDirectory()) {
				if (envFile.test(name) && !exampleFile.test(name)) files.push(join(folder, name));
				continue;
			}
			// What lies under a home folder is other projects, and macOS asks before some of it is read.
			if (folders.length === mostFolders || isOthersFolder(name) || top === homedir()) continue;
			if (!checkouts.includes(join(folder, name))) folders.push(join(folder, name));
		}
	}
	return files;
}

/** A password such as `postgres` guards nothing, and taking the word out everywhere would ruin a text. */
const isWellKnown = anyOf(`
	password secret changeme postgres(ql)? mysql mariadb mongo(db)? redis rabbitmq minio(admin)? elastic admin(istrator)?
	root guest test(ing)? example development production local(host)? docker dummy sample token private`);

function readSecrets(file: string): string[] {
	const stat = tryStat(file);
	// A secrets manager may put a pipe here, and reading one would wait.
	if (!stat?.isFile() || stat.size > largestFile) return [];
	const text = attempt(() => decodeText(readFileSync(file))) ?? '';
	// Parsers differ on a `#` inside a word, and a line that is commented out or overridden still holds a secret.
	const lines = text.split('\n').map(line => line.replace(/^[#\s]+/, '').replace(/(?<=\S)#/g, '\0'));
	const entries = [text, ...lines].flatMap(part => Object.entries(parse(part)));
	const plain = new Set(entries.filter(([name]) => !judgeName(name)).map(([, value]) => value));
	return entries.flatMap(([name, given]) => {
		const value = given.replaceAll('\0', '#');
		const line = `${name}=${value}`;
		const kind = judgeName(name);
		const isWhole =
			kind && (kind !== 'possible' || !isWordy(value) || /KEY$/i.test(name)) && !/^["']|:\/\//.test(value);
		const inside = [...findByPattern(line)].filter(({kind}) => kind === 'password' || kind === 'token');
		const values = [
			...(isWhole
				? [value, value.replace(/^base64:/, ''), ...value.split('\n').filter(part => /^\S{16,}$/.test(part))]
				: []),
			...(isWhole ? [] : inside.map(({start, end}) => line.slice(start, end))),
			...(/:\/\/[^\s/:@]*:(\S+)@/.exec(value)?.slice(1) ?? []),
		];
		// A password that is also the user's or the database's name is on show already.
		return values.filter(each => isDistinct(each) && !plain.has(each));
	});
}

const isDistinct = (value: string) =>
	value.length >= (/^[a-z]+$|^\d+$/i.test(value) ? 6 : 4) && !isWellKnown(value) && !isNoValue(value) && !isPath(value);

/** As it is, and as it reads in a URL, in JSON and in base64. */
const listSpellings = (value: string) => [
	value,
	attempt(() => encodeURIComponent(value)) ?? value,
	attempt(() => decodeURIComponent(value)) ?? value,
	JSON.stringify(value).slice(1, -1),
	Buffer.from(value).toString('base64').replace(/=+$/, ''),
];

const known = new Map<string, {values: string[]; until: number}>();

/** A process that lives long looks again, but spends at most a twentieth of its time on that. */
function readProject(root: string): string[] {
	const start = performance.now();
	const earlier = known.get(root);
	if (earlier && start < earlier.until) return earlier.values;
	const checkouts = [root, ...worktreeFolders(root)];
	const files = checkouts.flatMap(top => listEnvFiles(top, checkouts));
	const values = [...new Set(files.flatMap(readSecrets).flatMap(listSpellings))].sort();
	const end = performance.now();
	known.set(root, {values, until: end + Math.min(20 * (end - start), 5000)});
	return values;
}

/** A list for each project that this process has opened. */
export const listEnvValues = () => [...openedRoots].map(readProject);

const isLetterOrDigit = (character = '') => /[A-Za-z\d]/.test(character);

export function* findEnvValues(text: string): Generator<Secret> {
	for (const value of listEnvValues().flat()) {
		for (let start = text.indexOf(value); start >= 0; start = text.indexOf(value, start + value.length)) {
			const end = start + value.length;
			const isPartOfWord = isLetterOrDigit(text[start - 1]) || isLetterOrDigit(text[end]);
			if (value.length >= 8 || !isPartOfWord) yield {kind: 'token', start, end};
		}
	}
}
