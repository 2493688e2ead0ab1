import { readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';

const css = readFileSync(new URL('../../src/ui/theme.css', import.meta.url), 'utf8');

/** Machado, Oliveira and Fernandes (2009), at full severity, for linear RGB. */
const VISIONS = {
  typical: [
    [1, 0, 0],
    [0, 1, 0],
    [0, 0, 1],
  ],
  protanopia: [
    [0.152, 1.053, -0.205],
    [0.115, 0.786, 0.099],
    [-0.004, -0.048, 1.052],
  ],
  deuteranopia: [
    [0.367, 0.861, -0.228],
    [0.28, 0.673, 0.047],
    [-0.012, 0.043, 0.969],
  ],
};
const RGB_TO_WHITE_RELATIVE_XYZ = [
  [0.434, 0.376, 0.19],
  [0.2126, 0.7152, 0.0722],
  [0.018, 0.109, 0.873],
];

const times = (matrix, vector) =>
  matrix.map((row) => row.reduce((sum, it, index) => sum + it * vector[index], 0));

function lab(rgb) {
  const [x, y, z] = times(RGB_TO_WHITE_RELATIVE_XYZ, rgb).map((it) =>
    Math.cbrt(Math.max(it, 0.009)),
  );
  return [116 * y - 16, 500 * (x - y), 200 * (y - z)];
}

describe.each(['light', 'dark'])('the %s theme', (theme) => {
  function linearRgb(token) {
    const colours = css.match(new RegExp(`--${token}: (.*);`))[1].match(/#\w+/g);
    const channels = colours
      .at(theme === 'light' ? 0 : -1)
      .match(/\w\w/g)
      .map((hex) => parseInt(hex, 16) / 255);
    return channels.map((it) => (it <= 0.04045 ? it / 12.92 : ((it + 0.055) / 1.055) ** 2.4));
  }

  function contrast(...tokens) {
    const lights = tokens.map(
      (token) => times(RGB_TO_WHITE_RELATIVE_XYZ, linearRgb(token))[1] + 0.05,
    );
    return Math.max(...lights) / Math.min(...lights);
  }

  const slots = [1, 2, 3, 4, 5, 6, 7, 8];

  test('has WCAG AA contrast for text on every surface it is meant for', () => {
    const tones = ['accent', 'success', 'warning', 'danger'];
    const texts = ['text', 'text-muted', 'text-faint', ...tones.map((tone) => `${tone}-text`)];
    const surfaces = [
      'bg',
      'surface',
      'surface-raised',
      'surface-sunken',
      ...tones.map((tone) => `${tone}-soft`),
    ];
    const fills = [
      'accent',
      'accent-hover',
      'danger',
      'danger-hover',
      ...slots.map((slot) => `person-${slot}`),
    ];
    const pairs = [
      ...texts.flatMap((text) => surfaces.map((surface) => [text, surface])),
      ...fills.map((fill) => ['on-accent', fill]),
    ];
    expect(pairs.filter((pair) => contrast(...pair) < 4.5)).toEqual([]);
  });

  test.each(Object.keys(VISIONS))('keeps the series colours apart for %s vision', (vision) => {
    const seen = [...slots, 'other'].map((slot) => ({
      slot,
      lab: lab(times(VISIONS[vision], linearRgb(`series-${slot}`))),
    }));
    const pairs = seen.flatMap((a, index) =>
      seen
        .slice(index + 1)
        .map((b) => [a.slot, b.slot, Math.hypot(...a.lab.map((it, axis) => it - b.lab[axis]))]),
    );
    expect(pairs.filter(([, , distance]) => distance < 15)).toEqual([]);
  });
});
