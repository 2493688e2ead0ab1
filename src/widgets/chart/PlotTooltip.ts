// In a file of its own, which a screen never loads.
export { Tooltip as default } from 'recharts';
