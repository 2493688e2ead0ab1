export type MailKind = 'signup' | 'recovery' | 'magiclink' | 'email_change' | 'reauthentication';

export interface Mail {
  to: string;
  subject: string;
  text: string;
}

export const CODE_SECONDS = 3600;

const WORDING: Record<MailKind, { subject: string; purpose: string }> = {
  signup: { subject: 'Confirm your Tallywall account', purpose: 'confirm your email address' },
  recovery: { subject: 'Reset your Tallywall password', purpose: 'choose a new password' },
  magiclink: { subject: 'Sign in to Tallywall', purpose: 'sign in' },
  email_change: { subject: 'Confirm your new email address', purpose: 'use this address' },
  reauthentication: { subject: 'Your Tallywall code', purpose: 'confirm that it is you' },
};

export function composeMail(kind: MailKind, to: string, code: string, link?: string): Mail {
  const { subject, purpose } = WORDING[kind];
  const steps = link
    ? [`To ${purpose}, open this link:`, link, `Or enter this code: ${code}`]
    : [`To ${purpose}, enter this code: ${code}`];
  const closing = 'It works once, within an hour. If you did not ask for it, ignore this message.';
  return { to, subject, text: [...steps, closing].join('\n\n') };
}
