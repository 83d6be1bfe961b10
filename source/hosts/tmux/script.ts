// Writes commands in the language of tmux.conf.

/** An argument is text, or a command of its own, as the branches of `if-shell` are. */
export type Command = (string | Command)[];

const toOctal = (character: string) => `\\${character.charCodeAt(0).toString(8).padStart(3, '0')}`;

/** Within double quotes, tmux would expand variables and `~`, and join lines. */
const quote = (text: string) => `"${text.replace(/[\u0000-\u001f"$\\~]/g, toOctal)}"`;

const writeCommand = (command: Command): string =>
	command.map(argument => (typeof argument === 'string' ? quote(argument) : `{ ${writeCommand(argument)} }`)).join(' ');

export const writeScript = (commands: Command[]) => commands.map(command => `${writeCommand(command)}\n`).join('');
