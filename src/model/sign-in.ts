/** What supabase-js calls the embedded server's OpenID Connect provider. */
export const COMPANY_PROVIDER = 'custom:company';
