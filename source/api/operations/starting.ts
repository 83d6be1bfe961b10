export const startingOperations = {};
