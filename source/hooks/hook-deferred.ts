export {startWorker} from '../actions/worker.js';
export {carry} from './courier.js';
