// A page on plain HTTP has no crypto.randomUUID; this falls back to crypto.getRandomValues.
export { v4 as newId } from 'uuid';
