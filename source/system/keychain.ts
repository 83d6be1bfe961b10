// On a Mac, Claude Code keeps its sign-in in the Keychain, which is locked to an ssh login and to all that it starts.

export const keychainAdvice =
	'an ssh login to a Mac cannot read the Keychain, so run `security unlock-keychain` in the tmux that has the sessions, or export the token of `claude setup-token` as CLAUDE_CODE_OAUTH_TOKEN in your shell profile there';

/** For a complaint of the agent's, or a text of Forkline's own, that may ask for a /login which could not help. */
export const withKeychainAdvice = (text: string) =>
	process.platform === 'darwin' && /\s\/login\b/.test(text) ? `${text} (${keychainAdvice})` : text;
