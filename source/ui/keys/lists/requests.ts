import {defineListGroup} from '../binding.js';

export const requestKeys = defineListGroup('Answer', []);
