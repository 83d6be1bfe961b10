/** The steps by which a handoff goes from one machine to another. */
export const carryOperations = {};
