import {readFileSync} from 'node:fs';
import {resolve} from 'node:path';
import {expect, test} from 'vitest';
import {digestIndexCode, listTranscriptReaders} from '../../.scripts/index-digest.js';
import {builtInAgents} from '../../source/agents/registry.js';

/** The digest, had each of these files been edited so. */
async function digestAfter(edits) {
	const files = new Map(edits.map(([file, edit]) => [resolve(file), edit(readFileSync(file, 'utf8'))]));
	for (const [path, contents] of files) expect(contents, path).not.toBe(readFileSync(path, 'utf8'));
	const load = ({path}) => (files.has(path) ? {contents: files.get(path), loader: 'ts'} : undefined);
	return (await digestIndexCode([{name: 'edits', setup: bundle => bundle.onLoad({filter: /./}, load)}])).digest;
}

const replace = (before, after) => text => text.replace(before, after);
const append = code => text => `${text}\n${code}\n`;

const today = await digestIndexCode([]);

test.each([
	['source/documents/secrets/assignments.ts', replace('longestJudged = 500', 'longestJudged = 501')],
	['source/agents/codex/transcript/decoder.ts', replace("kind: 'reply'", "kind: 'summary'")],
	['source/features/recall/matching.ts', replace('0x9e3779b1', '0x9e3779b3')],
	['node_modules/dotenv/dist/index.cjs', append('exports.parse = () => ({});')],
])('a change to %s gives the index a new version', async (...edit) => {
	expect(await digestAfter([edit])).not.toBe(today.digest);
});

test('a comment, unused code and a change to another feature leave the version as it is', async () => {
	const edits = [
		['source/documents/secrets/redact.ts', append('// A comment.')],
		['source/system/files.ts', append('export const unused = () => 1;')],
		['source/model/sessions/facts.ts', append('export const added = z.object({});')],
		['source/features/recall/ranking.ts', append('console.log(1);')],
		['source/agents/claude/launcher.ts', append('console.log(1);')],
	];
	expect(await digestAfter(edits)).toBe(today.digest);
});

test("the digest covers each agent's reader, and the code reads no asset that it would miss", async () => {
	const modules = await Promise.all(listTranscriptReaders().map(path => import(resolve(path))));
	const transcripts = await Promise.all(builtInAgents.flatMap(agent => agent.transcripts?.() ?? []));
	expect(new Set(modules.map(each => each.openTranscript))).toEqual(new Set(transcripts.map(each => each.open)));
	expect(today.code).not.toContain('readAsset');
});
