// What the build does so that the wall and the share page run in the browsers of televisions.
import type { AtRule, Helpers, Plugin, Rule } from 'postcss';
import type { Plugin as BundlerPlugin } from 'vite';

export const BROWSERS = ['chrome87', 'firefox115', 'safari16'];

/**
 * Chromium 87 has private fields, but naming it makes the bundler turn each into a `WeakMap`, which
 * slows the engine by half. These lower all else that it lacks, but for `NEWER_SYNTAX`.
 */
export const SCRIPT_TARGETS = ['firefox115', 'safari16'];

/** `#field in`, a static block, and the static fields that Chromium mishandles before 98. */
const NEWER_SYNTAX = /#[A-Za-z_$][\w$]* in\b|\bstatic\s*(\{|(name|length)\s*=)/;

export const refuseNewerSyntax = {
  name: 'refuse-newer-syntax',
  generateBundle(_options, bundle) {
    for (const file of Object.values(bundle)) {
      const found = file.type === 'chunk' && NEWER_SYNTAX.exec(file.code);
      if (found) this.error(`Chromium 87 cannot run “${found[0]}” in ${file.fileName}.`);
    }
  },
} satisfies BundlerPlugin;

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
