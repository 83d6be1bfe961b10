import {sectionTitles} from './section-titles.js';

/** The eight sections, each with a pattern for the headings, in plain form, that other people's handoffs give it. */
export const sections = {
	objective: {
		heading: 'OBJECTIVE',
		aliases:
			/^(objectives?|goals?|purpose|mission|intent|aim|tasks?$|(current|original|primary) (task|goal|request)|summary|overview|context|background|problem|tl dr|what we (are|re|were) |scope|acceptance criteria|definition of done)/,
	},
	'key-decisions': {
		heading: 'KEY DECISIONS',
		aliases:
			/^((\w+ ){0,2}decisions?|rationale|(key )?(learnings|findings)|lessons|failed approaches|what (worked|didn ?t|did not|failed|was tried)|dead ends)/,
	},
	'current-state': {
		heading: 'CURRENT STATE',
		aliases:
			/^((current |project |work )?(state|status|progress)|done|completed|accomplish|work (done|completed)|what (was|s|is|has been|i|we) (done|did|completed)|where (we|things|i) (?!go )|in progress|(recent )?changes)/,
	},
	references: {
		heading: 'REFERENCES',
		aliases: /^((\w+ )?(references?|files)|links|resources|sources|artifacts|pointers|read first|key locations)/,
	},
	constraints: {
		heading: 'CONSTRAINTS & PRINCIPLES',
		aliases:
			/^((\w+ )?constraints?|principles|rules|conventions|guardrails|gotchas|warnings|caveats|pitfalls|(user )?preferences|do not|don ?t)/,
	},
	'open-threads': {
		heading: 'OPEN THREADS',
		aliases:
			/^(open( |$)|(known )?(issues|gaps|problems)|blockers?|blocked|unresolved|outstanding|pending|remaining|not yet done|to ?dos?( |$)|risks|loose ends)/,
	},
	'immediate-next-step': {
		heading: 'IMMEDIATE NEXT STEP',
		aliases: /^((\w+ )?next( |$)|what s next|action items|(how to )?(resume|continue)|start here|follow ups?)/,
	},
	verification: {
		heading: 'VERIFICATION',
		aliases: /^(verif(y|ication)|validation|how to (verify|test)|testing|test plan|sanity checks?)/,
	},
};

export type Section = keyof typeof sections;

export const sectionNames = Object.keys(sections) as Section[];

/** A heading without its case, numbering, emoji and punctuation. */
export const plainHeading = (text: string) =>
	text
		.normalize('NFKC')
		.toLowerCase()
		.replace(/\p{Cf}/gu, '')
		.replace(/[^\p{L}]+/gu, ' ')
		.trim();

/** People leave accents out as often as they type them. */
const titleKey = (text: string) => plainHeading(text.normalize('NFD').replace(/\p{M}/gu, '').replaceAll('ı', 'i'));

let sectionsByTitle: Map<string, Section> | undefined;

function findByTitle(text: string): Section | undefined {
	sectionsByTitle ??= new Map(
		sectionNames.flatMap(name => sectionTitles[name].split(', ').map(title => [titleKey(title), name] as const)),
	);
	return sectionsByTitle.get(titleKey(text));
}

/** What parts a heading such as "Where to go on: next steps" or "下一步 (Next)". */
const phraseBreak = /[:：(（/|—–、,&]| - | (?:and|y|e|et|und|en|и) |[与和]/;
const longestHeading = 200;

/** A heading names a section by how it starts in English, or by a whole phrase of it in any known language. */
export function matchSection(heading: string): Section | undefined {
	const start = heading.slice(0, longestHeading);
	const plain = plainHeading(start);
	const inEnglish = sectionNames.find(name => sections[name].aliases.test(plain));
	return findByTitle(start) ?? inEnglish ?? start.split(phraseBreak).map(findByTitle).find(Boolean);
}
