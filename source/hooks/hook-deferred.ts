export const worker = () => import('../actions/worker.js');
export const verdict = () => import('../actions/verdict.js');
export const courier = () => import('./courier.js');
export const context = () => import('./context.js');
