/** Git sets most of these for its own hooks. Each would send a call to another repository, or to a part of one. */
const choosingRepository = [
	'GIT_ALTERNATE_OBJECT_DIRECTORIES',
	'GIT_CEILING_DIRECTORIES',
	'GIT_COMMON_DIR',
	'GIT_CONFIG',
	'GIT_DIR',
	'GIT_GRAFT_FILE',
	'GIT_IMPLICIT_WORK_TREE',
	'GIT_INDEX_FILE',
	'GIT_INTERNAL_SUPER_PREFIX',
	'GIT_NAMESPACE',
	'GIT_OBJECT_DIRECTORY',
	'GIT_PREFIX',
	'GIT_QUARANTINE_PATH',
	'GIT_REFERENCE_BACKEND',
	'GIT_REPLACE_REF_BASE',
	'GIT_SHALLOW_FILE',
	'GIT_WORK_TREE',
];

/** These would change what Forkline's own arguments mean. */
const changingArguments = [
	'GIT_DIFF_OPTS',
	'GIT_GLOB_PATHSPECS',
	'GIT_ICASE_PATHSPECS',
	'GIT_LITERAL_PATHSPECS',
	'GIT_NOGLOB_PATHSPECS',
];

const withheld = new Set([...choosingRepository, ...changingArguments]);

/** The user's environment, as git and gh get it. */
export function gitEnvironment(): NodeJS.ProcessEnv {
	return Object.fromEntries(Object.entries(process.env).filter(([name]) => !withheld.has(name)));
}
