import {option, repeatable} from '../../operation.js';

/** The flags that `new`, `fork` and `open` pass on to the agent. */
export const agentFlagFields = () => ({
	model: option('--model <model>', "the agent's model"),
	permissionMode: option('--permission-mode <mode>', "Claude's permission mode"),
	claudeArg: repeatable('--claude-arg <argument>', 'one more argument for Claude Code; may be repeated'),
});

type AgentFlags = {model?: string; permissionMode?: string; claudeArg?: string[]};

export const listAgentFlags = ({model, permissionMode, claudeArg = []}: AgentFlags) => [
	...(model === undefined ? [] : ['--model', model]),
	...(permissionMode ? ['--permission-mode', permissionMode] : []),
	...claudeArg,
];
