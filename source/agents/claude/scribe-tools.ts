// What a scribe may use. Taking a tool away would change the request, so the others stay and are refused.

export const readingTools = ['Read', 'Grep', 'Glob'];

/** No rule can refuse this tool or take it away. All that it does is end the scribe's own conversation. */
const endingTool = 'EndConversation';

/** Claude Code's other tools. An ask rule holds for each, and in the scribe's mode a question is a refusal. */
const refusedTools = `Agent Artifact AskUserQuestion Bash CronCreate CronDelete CronList DesignSync Edit EnterPlanMode
	EnterWorktree ExitPlanMode ExitWorktree LSP ListAgents ListMcpResourcesTool McpTaskCheck Monitor NotebookEdit
	PowerShell PushNotification ReadMcpResourceDirTool ReadMcpResourceTool RemoteTrigger ReportFindings ScheduleWakeup
	SendMessage SendUserFile SendUserMessage ShareOnboardingGuide Skill Task TaskCreate TaskGet TaskList TaskOutput
	TaskStop TaskUpdate TodoWrite ToolSearch WaitForMcpServers WebFetch WebSearch Workflow Write`.split(/\s+/);

/**
 * A rule cannot say "all but these", and a tool may appear after the tools were checked, as when a server connects.
 * So any name is refused that has a letter which no reading tool has.
 */
const otherNames = [...'abcdefghijklmnopqrstuvwxyz']
	.filter(letter => !readingTools.join('').toLowerCase().includes(letter))
	.flatMap(letter => [`*${letter}*`, `*${letter.toUpperCase()}*`]);

export const refusalRules = [...refusedTools.filter(name => name !== 'Task'), 'mcp__*', ...otherNames];

const isHarmless = (tool: string) => readingTools.includes(tool) || tool === endingTool;

const isKnown = (tool: string) => isHarmless(tool) || refusedTools.includes(tool) || tool.startsWith('mcp__');

export const areAllHarmless = (tools: readonly string[]) => tools.every(isHarmless);

export const areAllKnown = (tools: readonly string[]) => tools.every(isKnown);
