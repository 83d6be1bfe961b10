import type {KeyGroup} from '../binding.js';

export const requestDialogGroups: KeyGroup[] = [];
