import { buildIfStale } from '../../.ci/project.js';

export default function setup() {
  buildIfStale('node');
}
