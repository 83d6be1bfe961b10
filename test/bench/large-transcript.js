// A made-up transcript with the records, and roughly the proportions, of a long real one.
import {randomUUID} from 'node:crypto';
import {appendFileSync} from 'node:fs';

export const megabyte = 1_000_000;

const lines = (count, make) => Array.from({length: count}, (_, index) => make(index)).join('\n');
const sentence = 'The refund keeps whole cents → the total no longer drifts, and the session token is read once. ';
const code = (turn, count) => lines(count, line => `\tconst total${line} = add(cart.items[${turn}], "tax", ${line});`);

function checkOutput(turn) {
	const passes = lines(30, line => ` ✓ test/cart-${line}.test.js > rounds case ${turn} ${line + 3}ms`);
	const ending =
		turn % 5 === 0 ? ' FAIL  test/tax.test.js\n Tests  1 failed | 29 passed (30)' : ' Tests  30 passed (30)';
	return `> shop@1.4.0 test\n${passes}\n${ending}`;
}

function startRecords({sessionId, cwd}) {
	let time = Date.now() - 7 * 24 * 3600_000;
	let parentUuid = null;
	let pending = [];

	function add(type, fields) {
		const uuid = randomUUID();
		time += 1000;
		const timestamp = new Date(time).toISOString();
		const place = {userType: 'external', entrypoint: 'cli', cwd, sessionId, version: '2.1.358', gitBranch: 'main'};
		pending.push(JSON.stringify({parentUuid, isSidechain: false, type, ...fields, uuid, timestamp, ...place}));
		parentUuid = uuid;
	}
	const usage = {
		input_tokens: 3,
		cache_creation_input_tokens: 900,
		cache_read_input_tokens: 80_000,
		output_tokens: 200,
	};
	const user = (content, more) => add('user', {message: {role: 'user', content}, ...more});
	const assistant = block =>
		add('assistant', {
			message: {id: `msg_${time}`, role: 'assistant', model: 'claude-opus-4-6', content: [block], usage},
		});

	return {
		add,
		user,
		assistant,
		tool(name, input, content, toolUseResult) {
			const id = `toolu_${time}`;
			assistant({type: 'tool_use', id, name, input});
			user([{type: 'tool_result', tool_use_id: id, content}], {toolUseResult});
		},
		take() {
			const text = `${pending.join('\n')}\n`;
			pending = [];
			return text;
		},
	};
}

function addTurn({add, user, assistant, tool}, turn, cwd) {
	const file = `${cwd}/source/part-${turn % 300}.js`;
	const bash = (command, stdout) => tool('Bash', {command}, stdout, {stdout, stderr: '', interrupted: false});
	user(`Step ${turn}: ${sentence.repeat(turn % 20 === 0 ? 40 : 2)}`);
	assistant({type: 'thinking', thinking: sentence.repeat(6), signature: 'c2lnbmF0dXJl'.repeat(80)});
	assistant({type: 'text', text: sentence.repeat(2)});
	for (const content of [code(turn, 90), code(turn, 30)]) tool('Read', {file_path: file}, content, {file: {content}});
	bash(`grep -rn "total${turn}" source | head -20`, code(turn, 12));
	const edit = {file_path: file, old_string: code(turn, 4), new_string: code(turn, 6)};
	tool('Edit', edit, `The file ${file} has been updated.`, {originalFile: code(turn, 90)});
	if (turn % 7 === 0) add('attachment', {attachment: {type: 'queued_command', prompt: `Keep rule ${turn} in mind.`}});
	bash(`cd ${cwd} && npm test -- case-${turn} 2>&1 | tail -40`, checkOutput(turn));
	if (turn % 3 === 0) bash('git status --short && git diff --stat', ` M source/part-${turn % 300}.js`);
	assistant({type: 'text', text: sentence.repeat(10)});
	add('system', {subtype: 'turn_duration', durationMs: 40_000});
	if (turn % 100 === 99) user(`This session is being continued. ${sentence.repeat(150)}`, {isCompactSummary: true});
	if (turn % 200 === 50) {
		const image = {type: 'image', source: {type: 'base64', media_type: 'image/png', data: 'iVBORw0K'.repeat(60_000)}};
		user([image, {type: 'text', text: `Screen ${turn} looks wrong.`}]);
	}
}

/** Adds turns to a transcript. Each has a prompt, replies, reads, an edit and a piped check. Each 50 MB has a 12 MB line. */
export function growTranscript(path, megabytes, conversation) {
	const records = startRecords(conversation);
	let dumps = 0;
	for (let turn = 0, size = 0; size < megabytes * megabyte; turn++) {
		addTurn(records, turn, conversation.cwd);
		if (size >= (dumps * 50 + 20) * megabyte) {
			records.tool('Bash', {command: `cat dump-${dumps++}`}, 'a long line '.repeat(megabyte));
		}
		const text = records.take();
		appendFileSync(path, text);
		size += Buffer.byteLength(text);
	}
}
