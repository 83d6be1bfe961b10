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
			/^((current |project |work )?(state|status|progress)|done|completed|accomplish|work (done|completed)|what (was|s|is|has been|i|we) (done|did|completed)|where (we|things|i) |in progress|(recent )?changes)/,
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

export const matchSection = (heading: string) =>
	sectionNames.find(name => sections[name].aliases.test(plainHeading(heading)));
