/** Builds a transcript in Claude Code's format, a second a record. */
export function transcript(start = Date.now() - 60_000) {
	const lines = [];
	const push = (type, fields) =>
		lines.push(JSON.stringify({type, timestamp: new Date(start + lines.length * 1000).toISOString(), ...fields}));
	const add = (type, content, more) => push(type, {message: {content}, ...more});
	const builder = {
		prompt: (text, more) => add('user', text, more) && builder,
		reply: (text, more) => add('assistant', [{type: 'text', text}], more) && builder,
		tool(name, input, content = 'ok', {failed = false, ...more} = {}) {
			const id = `tool${lines.length}`;
			add('assistant', [{type: 'tool_use', id, name, input}]);
			add('user', [{type: 'tool_result', tool_use_id: id, content, is_error: failed}], more);
			return builder;
		},
		bash: (command, output, code = 0) =>
			builder.tool('Bash', {command}, code ? `Exit code ${code}\n${output}` : output, {failed: code > 0}),
		record: (type, fields) => push(type, fields) && builder,
		queue: (operation, content, more) => builder.record('queue-operation', {operation, content, ...more}),
		/** What was typed during a turn, as the model was given it. */
		attach: (prompt, more) => builder.record('attachment', {attachment: {type: 'queued_command', prompt, ...more}}),
		raw: line => lines.push(line) && builder,
		text: () => `${lines.join('\n')}\n`,
	};
	return builder;
}

/** Put together here, so that no scanner takes this file for a leak. */
export const plantedToken = ['ghp', 'Zq8xLm3Vt7Rk1Ns5Wb9Yc2Hd6Jf0Pg4AeUoI'].join('_');
