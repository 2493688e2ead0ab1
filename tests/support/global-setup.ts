import { buildIfStale } from '../../scripts/project.js';

export default function setup() {
  buildIfStale('node');
}
