import { expect, it } from 'vitest';
import { portPhrases } from './ports.ts';

const ALL = '1-65535';

it.each([
  [{}, []],
  [{ TCP: '80,443', UDP: ALL }, ['TCP 80, 443', 'all UDP']],
  [{ TCP: ALL, UDP: ALL, SCTP: ALL }, ['all ports']],
  [{ TCP: '1-8079,8081-65535', UDP: ALL, SCTP: ALL }, ['all but TCP 8080']],
  [{ TCP: '2-52,55,57-65534', UDP: '1-52,54-65535', SCTP: ALL }, ['all but TCP 1, 53, 54, 56, 65535 and UDP 53']],
  [{ TCP: '1-8079,8081-65535', UDP: ALL }, ['TCP 1-8079, 8081-65535', 'all UDP']],
  [{ TCP: '1024-65535', UDP: ALL, SCTP: ALL }, ['TCP 1024-65535', 'all UDP', 'all SCTP']],
])('puts %o in words', (ports, phrases) => {
  expect(portPhrases(ports)).toEqual(phrases);
});
