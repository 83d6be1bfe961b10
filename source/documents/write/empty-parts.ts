import {readAsset} from '../../system/assets.js';
import {type Block, isWritersHeading, looseHeadingLevel, parseOutline} from '../parse/outline.js';

const headingKey = ({section, level, text}: Block) => `${section} ${level} ${text.toLowerCase()}`;

/** The headings of a template that lie below its sections. */
function listPartHeadings(template: string): string[] {
	const headings = parseOutline(template).filter(isWritersHeading);
	const sectionLevel = (headings.find(({section}) => section) ?? headings[0])?.level ?? looseHeadingLevel;
	return headings.filter(({level = 0}) => level > sectionLevel).map(headingKey);
}

/**
 * Drops a template's parts that the writer left unfilled: with nothing under them, or only the template's comment.
 * A heading of the writer's own stays even with no body, since it may be the whole of what they had to say.
 */
export function dropEmptyParts(text: string, projectTemplate = ''): string {
	const templates = [readAsset('templates/document.md'), projectTemplate];
	const partHeadings = new Set(templates.flatMap(listPartHeadings));
	const comments = new Set(templates.flatMap(template => template.match(/<!--[\s\S]*?-->/g) ?? []));
	const lines = text.split('\n');
	const dropped = new Set<number>();
	let next: Block | undefined;
	let end = lines.length;
	// From the last to the first, since a part whose subheadings all go is empty too.
	for (const heading of parseOutline(text).filter(isWritersHeading).toReversed()) {
		const body = lines.slice(heading.end, end).join('\n').trim();
		const isUnfilled = partHeadings.has(headingKey(heading)) && (body === '' || comments.has(body));
		// Only a `#` heading at the margin is sure to stay a heading once the lines above it are gone.
		const endsHere = !next || ((next.level ?? 0) <= (heading.level ?? 0) && lines[next.start]?.startsWith('#'));
		if (isUnfilled && endsHere) for (let line = heading.start; line < end; line++) dropped.add(line);
		else next = heading;
		end = heading.start;
	}
	return lines.filter((_, index) => !dropped.has(index)).join('\n');
}
