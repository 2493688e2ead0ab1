import { createStore } from 'jotai';

/** Channels and workers write here, outside React. Components only read atoms. */
export const store = createStore();
