import { getAuthSchemaSql, getStorageSchemaSql } from '@supabase/lite';

/** Lite's own tables. `ensureSystemSchema()` would create them too, but it hides any failure. */
export const LITE_SCHEMA = [getAuthSchemaSql(), getStorageSchemaSql()].join(';\n');
