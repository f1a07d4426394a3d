import { type PGlite, protocol } from '@electric-sql/pglite';
import type { SessionRequest } from './messages.ts';

const IDLE = 'I';
/** The severity and the message among an error's fields. */
// oxlint-disable-next-line no-control-regex
const PANIC = /\0VPANIC\0.*?\0M([^\0]*)/s;

/**
 * Shares PGlite's one backend between sessions. A session keeps it from its first message until its transaction
 * ends; if another's statements ran in between, one session's rollback would undo the other's acknowledged writes.
 */
export class SharedBackend {
  private readonly waiting: SessionRequest[] = [];
  /** For each session, the SQL that puts its settings in force. */
  private readonly setUp = new Map<number, string>();
  private readonly listeners = new Set<number>();
  private setUpInForce?: string;
  private owner?: number;

  constructor(
    private readonly pglite: PGlite,
    private readonly reply: (session: number, bytes: Uint8Array) => void,
  ) {}

  accept(request: SessionRequest): void {
    this.waiting.push(request);
    for (let next; (next = this.takeNext());) this.handle(next);
  }

  private takeNext(): SessionRequest | undefined {
    const index = this.waiting.findIndex(({ session }) => this.owner === undefined || session === this.owner);
    return index < 0 ? undefined : this.waiting.splice(index, 1)[0];
  }

  private handle(request: SessionRequest): void {
    const { session } = request;
    switch (request.kind) {
      case 'open': {
        const statements = Object.entries(request.settings).map(([name, value]) => `SET ${name} = '${value}'`);
        this.setUp.set(session, ['RESET ALL', ...statements].join(';'));
        return;
      }
      case 'send':
        if (this.owner === undefined) this.handOver(session);
        this.route(session, this.run(request.bytes));
        return;
      case 'close':
        this.setUp.delete(session);
        this.listeners.delete(session);
        if (this.owner === session) this.run(protocol.serialize.query('ROLLBACK'));
        this.owner = undefined;
    }
  }

  private handOver(session: number): void {
    this.owner = session;
    const setUp = this.setUp.get(session);
    if (setUp === undefined || setUp === this.setUpInForce) return;
    this.run(protocol.serialize.query(setUp));
    this.setUpInForce = setUp;
  }

  private run(bytes: Uint8Array): Buffer {
    return Buffer.from(this.pglite.execProtocolRawSync(bytes));
  }

  /** Notifications go to every session that listens, and the rest of the output to the one that asked. */
  private route(session: number, output: Buffer): void {
    const answer: Buffer[] = [];
    let panic: string | undefined;
    for (let start = 0; start < output.length;) {
      const message = output.subarray(start, start + 1 + output.readInt32BE(start + 1));
      start += message.length;
      const type = message.toString('latin1', 0, 1);
      if (type === 'A') {
        for (const listener of this.listeners) this.reply(listener, new Uint8Array(message));
        continue;
      }
      if (type === 'C' && message.toString('latin1', 5) === 'LISTEN\0') this.listeners.add(session);
      if (type === 'Z' && message.toString('latin1', 5) === IDLE) this.owner = undefined;
      if (type === 'E') panic ??= PANIC.exec(message.toString('utf8', 5))?.[1];
      answer.push(message);
    }
    this.reply(session, new Uint8Array(Buffer.concat(answer)));
    // A server would now recover from its WAL. PGlite goes on with its locks held, and never answers again.
    if (panic !== undefined) throw new Error(panic);
  }
}
