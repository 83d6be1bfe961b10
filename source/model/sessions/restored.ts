// The mark on what Forkline gives back after a compaction, by which it is known again in a conversation.

export const restoredMark = '[Forkline restores this after a compaction';

export const markPart = (index: number, total: number) => `${restoredMark}, part ${index + 1} of ${total}]`;

const markedPart = /\[Forkline restores this after a compaction, part (\d) of (\d)\]/g;

export const findMarkedParts = (text: string) =>
	[...text.matchAll(markedPart)].map(([, part, total]) => ({part: Number(part), total: Number(total)}));

/** A hook's text from the mark on; nothing if it has none. */
export function findRestored(text: string): string | undefined {
	const start = text.indexOf(restoredMark);
	return start < 0 ? undefined : text.slice(start);
}
