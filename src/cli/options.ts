import { Option } from 'commander';

export function dataOption(): Option {
  return new Option('--data <dir>', 'the data folder').default('./data');
}
