// What the build does so that the wall and the share page run in the browsers of televisions.
import type { AtRule, Helpers, Plugin, Rule } from 'postcss';

export const BROWSERS = ['chrome87', 'firefox115', 'safari16'];

/** Chromium gained this in 99, with cascade layers. */
const LACKS_LAYERS = 'not (all: revert-layer)';

/**
 * A browser skips a layer or a `:where()` that it does not know, with all that is in it, and the
 * bundler lowers neither. Such a browser gets copies without them, which the order of files ranks.
 */
export const unlayeredCopies: Plugin = {
  postcssPlugin: 'unlayered-copies',
  Once(root, helpers) {
    for (const node of root.nodes.slice()) {
      if (node.type === 'atrule' && node.name === 'layer') addCopy(node, helpers);
      if (node.type === 'rule' && node.selector.includes(':where(')) addCopy(node, helpers);
    }
  },
};

function addCopy(original: AtRule | Rule, { atRule }: Helpers): void {
  const copy = atRule({ name: 'supports', params: LACKS_LAYERS });
  copy.append(original.type === 'rule' ? original.clone() : original.clone().nodes);
  copy.walkRules((rule) => void (rule.selector = rule.selector.replaceAll(':where(', ':is(')));
  original.after(copy);
}
