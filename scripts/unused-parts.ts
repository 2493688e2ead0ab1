// Parts of libraries that Tallywall never calls, and that the bundler cannot prove to be unused.
// A screen would download them all. If an upgrade needs another export of one, the build fails.
import type { Plugin } from 'vite';

const empty = (names: string): string =>
  names.replaceAll(/\w+/g, (name) => `export function ${name}() {}`);

const passing = (names: string): string =>
  names.replaceAll(/\w+/g, (name) => `export const ${name} = (props) => props.children;`);

const REPLACEMENTS: [module: RegExp, code: string][] = [
  // Recharts finds scales by name, which keeps all of them, with their calendars.
  [
    /victory-vendor.es.d3-scale\.js$/,
    `export { scaleBand, scaleLinear, scalePoint } from 'd3-scale';`,
  ],
  // Our scales give pixels, never colours or dates.
  [
    /d3-interpolate.dist.d3-interpolate\.mjs$/,
    `export const interpolateNumber = (a, b) => (t) => a * (1 - t) + b * t;
     export const interpolateRound = (a, b) => (t) => Math.round(a * (1 - t) + b * t);
     export const interpolate = interpolateNumber;
     ${empty('piecewise')}`,
  ],
  // Every axis is given its domain, its ticks and their labels.
  [/scale.getNiceTickValues\.js$/, empty('getNiceTickValues getTickValuesFixedDomain')],
  [
    /d3-format.dist.d3-format\.mjs$/,
    empty('format formatPrefix formatSpecifier precisionFixed precisionPrefix precisionRound'),
  ],
  // No chart has a `syncId`.
  [
    /useChartSynchronisation\.js$/,
    empty(`
      useBrushChartSynchronisation useSynchronisedEventsFromOtherCharts
      useTooltipChartSynchronisation
    `),
  ],
  // Recharts draws no dot of its own but the round one under the pointer.
  [/recharts.es6.shape.Symbols\.js$/, empty('Symbols getSymbolHalfWidth')],
  // Ticks and values are our own text, and no axis or series has a label.
  [
    /recharts.es6.component.Text\.js$/,
    empty('Text isRenderableText resolveBackgroundPadding') +
      `export const isValidTextAnchor = () => false;`,
  ],
  [
    /recharts.es6.component.Label(List)?\.js$/,
    empty(`
      CartesianLabelFromLabelProp isLabelContentAFunction isPolarViewBox Label LabelList
      LabelListFromLabelProp PolarLabelFromLabelProp
    `) +
      passing(`
        CartesianLabelContextProvider CartesianLabelListContextProvider
        PolarLabelContextProvider PolarLabelListContextProvider SetLabelListClipArea
      `),
  ],
  // Every tick that an axis is given is drawn, and nothing is animated.
  [
    /recharts.es6.cartesian.getTicks\.js$/,
    `export const getTicks = ({ tick, ticks }) => (tick && ticks) || [];`,
  ],
  [
    /recharts.es6.animation.AnimatedItems\.js$/,
    `export const useAnimationCallbacks = () => ({ isAnimating: false });
     export const AnimatedItems = ({ items, children }) => (items ? children(items, 1, false) : null);`,
  ],
  [
    /recharts.es6.animation.matchBy\.js$/,
    empty('matchAnimationItems matchAppend matchByDataKey matchByIndex'),
  ],
  [/recharts.es6.component.Dots\.js$/, empty('Dots')],
  // The app calls no Edge Function, and listens to no table.
  [/functions-js.dist.module.FunctionsClient\.js$/, empty('FunctionsClient')],
  [
    /RealtimePostgresFilterBuilder\.js$/,
    empty('RealtimePostgresFilterBuilder postgresChangesFilter'),
  ],
  // supabase-js has analytics buckets, wallets and passkeys built in.
  [/iceberg-js.dist.index\.mjs$/, empty('IcebergRestCatalog')],
  [
    /auth-js.dist.module.lib.web3.ethereum\.js$/,
    empty('createSiweMessage fromHex getAddress toHex'),
  ],
  [
    /auth-js.dist.module.lib.webauthn\.js$/,
    empty(`
      WebAuthnApi webAuthnAbortService browserSupportsWebAuthn createCredential getCredential
      deserializeCredentialCreationOptions deserializeCredentialRequestOptions
      serializeCredentialCreationResponse serializeCredentialRequestResponse
    `),
  ],
];

export const leaveOutUnusedParts: Plugin = {
  name: 'leave-out-unused-parts',
  apply: 'build',
  load: (id) => REPLACEMENTS.find(([module]) => module.test(id))?.[1],
};
