import { OverBudget } from '../task.ts';
import { type Lane, LANES, STAND_IN_CACHE_SHARE } from './lanes.ts';
import type { Outcome, Phase } from './protocol.ts';
import type { Thread } from './thread.ts';

const TICK_MS = 50;
const STAND_IN_IDLE_MS = 60_000;
/** A first compile is the cluster's cost and not the task's, so it has a limit of its own. */
const LOADING_LIMIT_SECONDS = 300;

export interface Request {
  readonly lane: Lane;
  readonly module: string;
  readonly input: unknown;
  readonly cluster?: string;
  readonly signal?: AbortSignal;
}

interface Limits {
  readonly seconds: number;
  readonly cacheBytes: number;
}

interface Ticket extends Request {
  readonly resolve: (outcome: Outcome) => void;
  readonly reject: (error: unknown) => void;
  /** It was stopped for being slow, and now runs only in a slow seat. */
  readonly demoted?: true;
}

interface Member {
  readonly thread: Pick<Thread, 'run' | 'stop'>;
  readonly lane: Lane;
  /** Those whose models it has probably kept. */
  readonly clusters: Set<string>;
  retirement?: NodeJS.Timeout;
}

interface Run {
  readonly ticket: Ticket;
  readonly member: Member;
  phase: Phase | 'starting';
  /** When the phase began. */
  since: number;
}

/**
 * Gives tasks to threads, first come, first served in each lane. A thread cannot be paused, and stopping it drops its
 * models. So a task that outlasts its slice keeps its thread, and it is the lane that moves on, to a stand-in.
 */
export class Scheduler {
  private waiting: Ticket[] = [];
  private runs: Run[] = [];
  /** Oldest first. The oldest of a lane is its first thread, and the others are stand-ins. */
  private members: Member[] = [];
  private tick?: NodeJS.Timeout;

  constructor(
    private readonly startThread: () => Member['thread'],
    private readonly limits: Limits,
  ) {}

  run(request: Request): Promise<Outcome> {
    return new Promise((resolve, reject) => {
      this.waiting.push({ ...request, resolve, reject });
      this.advance();
    });
  }

  /** Every task that is left fails with `error`. */
  async stop(error: Error): Promise<void> {
    for (const { reject } of [...this.waiting, ...this.runs.map(({ ticket }) => ticket)]) reject(error);
    [this.waiting, this.runs] = [[], []];
    clearTimeout(this.tick);
    await Promise.all(this.members.map((member) => this.dismiss(member)));
  }

  private advance(): void {
    for (const run of this.runs) this.enforceLimits(run);
    const isCrowding = (ticket: Ticket): number => Number(this.fillsSlowSeats(ticket));
    for (const ticket of this.waiting.splice(0).sort((a, b) => isCrowding(a) - isCrowding(b))) {
      if (ticket.signal?.aborted) ticket.reject(ticket.signal.reason);
      else if (this.makeRoomFor(ticket)) this.start(ticket);
      else this.waiting.push(ticket);
    }
    if (this.tick || this.runs.length + this.waiting.length === 0) return;
    this.tick = setTimeout(() => {
      this.tick = undefined;
      this.advance();
    }, TICK_MS);
  }

  /** Such a cluster's tasks go last, since each may first have to compile it, and hold up the lane meanwhile. */
  private fillsSlowSeats({ lane, cluster }: Ticket): boolean {
    const own = this.runs.filter(({ ticket }) => ticket.lane === lane && ticket.cluster === cluster);
    return cluster !== undefined && own.filter(isSlow).length >= Math.max(LANES[lane].slowSeats, 1);
  }

  private enforceLimits(run: Run): void {
    const { signal, lane, reject } = run.ticket;
    const seconds = run.phase === 'working' ? this.limits.seconds : LOADING_LIMIT_SECONDS;
    if (ageOf(run) > seconds * 1000) {
      this.kill(run);
      reject(new OverBudget('time', seconds));
    } else if (signal?.aborted && hasWorkedFor(run, LANES[lane].sliceMs)) {
      // Not sooner: a short task that nobody wants any more costs less than the thread's models.
      this.kill(run);
      reject(signal.reason);
    }
  }

  /** Whether the task can start now. It may stop a slow one for that. */
  private makeRoomFor({ lane, cluster, demoted }: Ticket): boolean {
    const { slowSeats, patienceMs } = LANES[lane];
    const own = this.runs.filter(({ ticket }) => ticket.lane === lane);
    if (demoted) return own.length <= slowSeats && own.filter(isSlow).length < slowSeats;

    if (this.runs.some((run) => (run.ticket.lane === lane || run.member.lane === lane) && !isSlow(run))) return false;
    // Another thread would only compile the same model beside it.
    if (cluster && own.some(({ ticket, phase }) => phase === 'loading' && ticket.cluster === cluster)) return false;
    if (own.length <= slowSeats) return true;

    const last = own.findLast(({ ticket }) => !ticket.demoted);
    if (!last || !hasWorkedFor(last, patienceMs)) return false;
    this.kill(last);
    this.waiting.push({ ...last.ticket, demoted: true });
    return true;
  }

  private start(ticket: Ticket): void {
    const { module, input, cluster } = ticket;
    const member = this.memberFor(ticket);
    clearTimeout(member.retirement);
    if (cluster) member.clusters.add(cluster);
    const run: Run = { ticket, member, phase: 'starting', since: performance.now() };
    this.runs.push(run);

    const share = this.isFirst(member) ? LANES[member.lane].cacheShare : STAND_IN_CACHE_SHARE;
    member.thread
      .run({ module, input, cacheBytes: share * this.limits.cacheBytes }, (phase) => {
        Object.assign(run, { phase, since: performance.now() });
      })
      .then(
        (outcome) => this.finish(run, () => ticket.resolve(outcome)),
        (error: unknown) => this.finish(run, () => ticket.reject(error)),
      );
  }

  private memberFor({ lane, cluster, demoted }: Ticket): Member {
    const idle = this.members.filter((member) => !this.runs.some((run) => run.member === member));
    const own = idle.filter((member) => member.lane === lane);
    // What is known to be slow leaves the lane's first thread, and its models, to the others.
    if (demoted) return own.find((member) => !this.isFirst(member)) ?? this.recruit(lane);
    if (!this.members.some((member) => member.lane === lane)) return this.recruit(lane);

    // The heavy lane has seen every cluster, so its thread often saves a stand-in the compile.
    const warm = [...own, ...idle.filter((member) => member.lane === 'heavy')].find(
      ({ clusters }) => cluster && clusters.has(cluster),
    );
    return own.find((member) => this.isFirst(member)) ?? warm ?? own[0] ?? this.recruit(lane);
  }

  private finish(run: Run, settle: () => void): void {
    // One that was killed has been answered, or waits to start again.
    if (!this.runs.includes(run)) return;
    this.runs = this.runs.filter((other) => other !== run);
    const { member } = run;
    const retire = (): void => void (this.isFirst(member) || this.dismiss(member));
    if (!this.isFirst(member)) member.retirement = setTimeout(retire, STAND_IN_IDLE_MS);
    settle();
    this.advance();
  }

  private kill(run: Run): void {
    this.runs = this.runs.filter((other) => other !== run);
    void this.dismiss(run.member);
  }

  private recruit(lane: Lane): Member {
    const member = { thread: this.startThread(), lane, clusters: new Set<string>() };
    this.members.push(member);
    return member;
  }

  private dismiss(member: Member): Promise<void> {
    this.members = this.members.filter((other) => other !== member);
    clearTimeout(member.retirement);
    return member.thread.stop();
  }

  private isFirst(member: Member): boolean {
    return this.members.find(({ lane }) => lane === member.lane) === member;
  }
}

function ageOf({ since }: Run): number {
  return performance.now() - since;
}

/** A thread that is still starting is not slow: another would take as long. */
function isSlow(run: Run): boolean {
  const { demoted = false, lane } = run.ticket;
  return demoted || (run.phase !== 'starting' && ageOf(run) > LANES[lane].sliceMs);
}

function hasWorkedFor(run: Run, milliseconds: number): boolean {
  return run.phase === 'working' && ageOf(run) > milliseconds;
}
