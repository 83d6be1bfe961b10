// The offers of Claude Code's dialog not to ask again. One that cannot be put into words whole is not offered.
import * as z from 'zod/mini';
import {planTool, questionTool, type RequestInput} from './request-input.js';

const places = {
	session: 'for this session',
	localSettings: 'in .claude/settings.local.json',
	projectSettings: 'in .claude/settings.json',
	userSettings: 'in your settings for all projects',
};

const destination = z.enum(['session', 'localSettings', 'projectSettings', 'userSettings']);
const rule = z.strictObject({toolName: z.string(), ruleContent: z.optional(z.string())});

const updateSchema = z.union([
	z.strictObject({type: z.literal('addRules'), behavior: z.literal('allow'), rules: z.array(rule), destination}),
	z.strictObject({type: z.literal('addDirectories'), directories: z.array(z.string()), destination}),
	z.strictObject({type: z.literal('setMode'), mode: z.literal('acceptEdits'), destination}),
]);

type Update = z.infer<typeof updateSchema>;

function describe(update: Update): string {
	const place = places[update.destination];
	if (update.type === 'setMode') return `accept all edits ${place}`;
	if (update.type === 'addDirectories') return `give access to ${update.directories.join(', ')} ${place}`;
	const rules = update.rules.map(({toolName, ruleContent}) => (ruleContent ? `${toolName}(${ruleContent})` : toolName));
	return `don't ask again for ${rules.join(', ')}, ${place}`;
}

export function listSuggestions({tool_name: tool, permission_suggestions: given = []}: RequestInput) {
	if (tool === planTool || tool === questionTool) return [];
	const updates = given.flatMap(each => updateSchema.safeParse(each).data ?? []).slice(0, 6);
	return updates.map(update => ({update, words: describe(update)}));
}
