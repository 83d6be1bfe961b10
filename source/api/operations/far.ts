/** What only another machine asks for. */
export const farOperations = {};
