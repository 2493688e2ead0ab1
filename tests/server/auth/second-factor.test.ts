import { decodeJwt } from 'jose';
import { expect, test } from 'vitest';
import { addFactor, codeOf } from '../../support/authenticator.ts';
import { printedMail } from '../../support/mail.ts';
import { eventually, fileServer, newEmail, request } from '../helpers.ts';

const server = await fileServer();

const levelOf = async ({ auth }) =>
  decodeJwt((await auth.getSession()).data.session.access_token).aal;

async function protectedAccount() {
  const ada = await server.signUp();
  return { ada, phone: await addFactor(ada), unpassed: await server.signIn(ada.email) };
}

test('a factor counts once one of its codes is accepted, and ends the sessions from before', async () => {
  const ada = await server.signUp();
  const elsewhere = await server.signIn(ada.email);
  const { mfa } = ada.auth;
  const { data } = await mfa.enroll({ factorType: 'totp', issuer: 'Acme' });
  expect(data.totp.qr_code).toMatch(/^data:image\/svg\+xml;utf-8,<svg[^#%]*$/);
  expect(data.totp.uri).toMatch(new RegExp(`^otpauth://totp/Acme:.*secret=${data.totp.secret}`));
  expect((await mfa.listFactors()).data).toMatchObject({ all: [{ id: data.id }], totp: [] });

  const verify = (code: string) => mfa.challengeAndVerify({ factorId: data.id, code });
  for (const wrong of ['', '12345', '１２３４５６', codeOf(data.totp.secret, 5)])
    expect((await verify(wrong)).error.code).toBe('mfa_verification_failed');
  expect((await elsewhere.rpc('whoami')).status).toBe(200);

  await verify(codeOf(data.totp.secret));
  await ada.auth.refreshSession();
  expect((await mfa.getAuthenticatorAssuranceLevel()).data.currentLevel).toBe('aal2');
  expect((await elsewhere.rpc('whoami')).status).toBe(401);
});

test('a code works once, even when two sessions send it together', async () => {
  const { ada, phone, unpassed } = await protectedAccount();
  expect((await phone.pass(unpassed, phone.used)).error.code).toBe('mfa_verification_rejected');
  const [other, code] = [await server.signIn(ada.email), codeOf(phone.secret, 1)];
  const answers = await Promise.all([phone.pass(unpassed, code), phone.pass(other, code)]);
  expect(answers.filter(({ error }) => !error)).toHaveLength(1);
});

test('a challenge works once, for five minutes, and for its own account', async () => {
  const { phone, unpassed } = await protectedAccount();
  const { factorId } = phone;
  const { id: challengeId } = (await unpassed.auth.mfa.challenge({ factorId })).data;
  await server.sql(`update auth.mfa_challenges set created_at = now() - interval '6 minutes'`);
  const late = await unpassed.auth.mfa.verify({ factorId, challengeId, code: '000000' });
  expect(late.error.code).toBe('mfa_challenge_expired');
  expect((await phone.pass(await server.signUp())).error.code).toBe('mfa_factor_not_found');
});

test('a session that has not passed can change nothing about the account', async () => {
  const { ada, phone, unpassed } = await protectedAccount();
  const { data: begun } = await ada.auth.mfa.enroll({ factorType: 'totp', friendlyName: 'Begun' });
  const { auth } = unpassed;
  const answers = [
    await auth.mfa.unenroll({ factorId: phone.factorId }),
    await auth.mfa.enroll({ factorType: 'totp' }),
    await auth.mfa.challengeAndVerify({ factorId: begun.id, code: codeOf(begun.totp.secret) }),
    await auth.updateUser({ password: 'a stranger’s choice' }),
    await auth.updateUser({ email: newEmail() }),
    await auth.updateUser({ data: { name: 'Mallory' } }),
    await auth.reauthenticate(),
  ];
  expect(answers.map(({ error }) => error?.code)).toEqual(answers.map(() => 'insufficient_aal'));

  await auth.signOut({ scope: 'others' });
  await auth.signOut({ scope: 'global' });
  expect((await ada.rpc('whoami')).status).toBe(200);
});

test('tokens from before a session passed gain nothing by it', async () => {
  const { phone, unpassed } = await protectedAccount();
  const before = (await unpassed.auth.getSession()).data.session;
  await phone.pass(unpassed);
  expect((await server.client().auth.refreshSession(before)).error).not.toBeNull();
  const headers = { authorization: `Bearer ${before.access_token}` };
  const route = `/auth/v1/factors/${phone.factorId}`;
  expect((await request(server, route, { method: 'DELETE', headers })).status).toBe(403);
});

test.each(['magiclink', 'recovery'] as const)('a mailed %s does not pass it', async (type) => {
  const { email } = (await protectedAccount()).ada;
  const visitor = server.client();
  const { auth } = visitor;
  await (type === 'recovery' ? auth.resetPasswordForEmail(email) : auth.signInWithOtp({ email }));
  const token = await eventually(() => printedMail(server.output(), email)[0].code);
  await auth.verifyOtp({ email, token, type });
  expect(await levelOf(visitor)).toBe('aal1');
  expect((await auth.updateUser({ password: 'taken over' })).error.code).toBe('insufficient_aal');
});

test('a spare lets its owner remove a lost phone, which signs that phone out', async () => {
  const ada = await server.signUp();
  const phone = await addFactor(ada);
  const lost = await server.signIn(ada.email);
  await phone.pass(lost);
  await expect(addFactor(ada, 'Phone')).rejects.toMatchObject({ code: 'mfa_factor_name_conflict' });
  const spare = await addFactor(ada, 'Spare');

  const laptop = await server.signIn(ada.email);
  await spare.pass(laptop);
  await laptop.auth.mfa.unenroll({ factorId: phone.factorId });
  expect((await lost.rpc('whoami')).status).toBe(401);

  await laptop.auth.mfa.unenroll({ factorId: spare.factorId });
  await laptop.auth.refreshSession();
  const { data } = await laptop.auth.mfa.getAuthenticatorAssuranceLevel();
  expect(data).toMatchObject({ currentLevel: 'aal1', nextLevel: 'aal1' });
});

test('a screen cannot have one, and only authenticator apps are offered', async () => {
  const { mfa } = (await server.signInAnonymously()).auth;
  expect((await mfa.enroll({ factorType: 'totp' })).error.status).toBe(403);
  const { error } = await (
    await server.signUp()
  ).auth.mfa.enroll({ factorType: 'phone', phone: '1' });
  expect(error.message).toBe('The factor_type must be totp');
});
