export const scribeMark = 'write a handoff document';
export const firstLineMark = 'Read the handoff document at';

export const sampleDocument = `## OBJECTIVE

Add refunds to the cart.

## KEY DECISIONS

Amounts are whole cents, because floats drifted.

## CURRENT STATE

The cart has a total and no refunds.

## REFERENCES

- \`cart.js:1\`

## CONSTRAINTS & PRINCIPLES

No new dependencies.

## OPEN THREADS

Partial refunds are undecided.

## IMMEDIATE NEXT STEP

1. Write \`refund()\` beside \`total\`.

## VERIFICATION

1. What does \`total\` return for an empty cart?
`;

export const pathInFirstLine = text => /Read the handoff document at (.*?) and follow its references/.exec(text)?.[1];

/** The scribe answers with a document, and a receiver reads the one that it is pointed at. */
export function scriptTheJob(model) {
	model.on(scribeMark, {text: sampleDocument});
	model.on(firstLineMark, request => ({tool: 'Read', input: {file_path: pathInFirstLine(request.last)}}), {
		text: 'I have read the handoff.',
	});
}

/** The texts of the messages in a conversation, in the order that the model saw them. */
export const arrivals = request =>
	[...request.all.matchAll(/\[Forkline message \w{8} from [^\]]*\] (.*)/g)].map(match => match[1]);

export const noticeMark = 'A handover note is waiting';

export const forklineTool = (name, input = {}) => ({tool: `mcp__plugin_forkline_forkline__${name}`, input});

let serial = 0;

/** Has a session make one tool call, by a message, and returns the result once the turn is over. */
export async function callIn(app, name, call) {
	const cue = `errand ${++serial}.`;
	app.model.on(cue, call, {text: 'Done.'});
	await app.json('send', name, cue);
	const {result} = await app.model.received(request => request.all.includes(cue) && request.result !== undefined);
	await app.session(name, 'idle');
	return result;
}
