import { createContext, use } from 'react';

interface FieldControlProps {
  id?: string;
  'aria-describedby'?: string;
  'aria-invalid'?: true;
}

export const FieldContext = createContext<FieldControlProps>({});

/** The attributes that tie a control to the label, hint and error of the Field around it. */
export function useFieldControl(): FieldControlProps {
  return use(FieldContext);
}
