import { readOneFile } from '#analysis';
import { parsePort, type Flow, type Port, type Verdict } from '#engine';
import { readDocument } from '#manifests';
import { CommandError } from '../terminal/failure.ts';

/** A flow, and the verdict that it should get. */
export interface Probe extends Flow {
  readonly verdict?: Verdict;
}

const VERDICTS: readonly Verdict[] = ['allow', 'deny', 'uncertain'];
const SHAPE = 'Write [{"from": "shop/web", "to": "shop/db", "protocol": "TCP", "port": 5432, "verdict": "allow"}].';

export function readPort(text: string): Port {
  const port = parsePort(text);
  if (!port)
    throw new CommandError(`--port: "${text}" is not a port. Write 1 to 65535, such as 443, udp/53 or sctp/9000.`);
  return port;
}

export async function readProbes(path: string): Promise<Probe[]> {
  const file = await readOneFile(path);
  const { value, lineOf } = readDocument(file);
  if (!Array.isArray(value)) throw new CommandError(`${path} is not a list of probes. ${SHAPE}`);
  return value.map((entry, i) => readProbe(entry, () => `${path}:${lineOf([i])}: probe ${i + 1}`));
}

function readProbe(entry: unknown, place: () => string): Probe {
  const { from, to, protocol = 'TCP', port, verdict } = { ...(entry as Record<string, unknown>) };
  const refuse = (problem: string): CommandError => new CommandError(`${place()}: ${problem}. ${SHAPE}`);
  if (typeof from !== 'string' || typeof to !== 'string') throw refuse('"from" and "to" must both name an endpoint');
  const parsed =
    typeof protocol === 'string' &&
    (typeof port === 'number' || typeof port === 'string') &&
    parsePort(`${protocol}/${port}`);
  if (!parsed) throw refuse('"protocol" must be TCP, UDP or SCTP, and "port" from 1 to 65535');
  const expected = VERDICTS.find((known) => known === verdict);
  if (verdict !== undefined && !expected) throw refuse('"verdict" must be allow, deny or uncertain');
  return { from, to, ...parsed, verdict: expected };
}
