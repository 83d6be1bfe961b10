/** Characters that a terminal acts on, or draws as nothing or as a plain space. The selector that colours an emoji is none. */
const hidden = /(?![\t\n ]|(?<=\p{Extended_Pictographic})\ufe0f)[\p{C}\p{Z}\p{Default_Ignorable_Code_Point}\u2800]/gu;

export const hasHidden = (text: string) => text.search(hidden) >= 0;

function nameCharacter(character: string): string {
	const code = (character.codePointAt(0) ?? 0).toString(16).toUpperCase();
	return `‹U+${code.padStart(4, '0')}›`;
}

/** Text as one line in which every character can be seen. */
export const reveal = (text: string) =>
	text.replace(hidden, nameCharacter).replaceAll('\t', '→ ').replaceAll('\n', '↵');
