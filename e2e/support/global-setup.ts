import { buildIfStale } from '../../scripts/project.js';
import setUpServers from '../../tests/support/global-setup.ts';

export default function setup() {
  buildIfStale('web');
  return setUpServers();
}
