import {defineListGroup} from '../binding.js';

export const startingKeys = defineListGroup('Mark, and go elsewhere', []);
