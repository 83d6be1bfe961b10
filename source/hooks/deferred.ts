/** What few hooks need is a bundle of its own, so that the others do not pay to load it. */
export const deferred = () => import('./hook-deferred.js');
