/** What makes a server cheap to start and to use. The benchmarks set AS_SHIPPED and go without. */
const isAsShipped = () => Boolean(process.env.AS_SHIPPED);

/**
 * By default V8 spends more on optimising PGlite's WebAssembly than a short-lived process gets
 * back. With this it optimises only what runs for long.
 */
export const nodeFlags = () => (isAsShipped() ? [] : ['--wasm-tiering-budget=500000000']);

const SETTINGS = {
  BCRYPT_COST: '4',
  // A test calls `maintain` when it wants a clean-up, so that none comes by surprise.
  MAINTAIN_SECONDS: '3600',
  // No shortcut: on PostgreSQL, what Supabase would end fails here too.
  HOSTED_TIMEOUTS: 'true',
};

export const quickSettings = () => (isAsShipped() ? {} : SETTINGS);
