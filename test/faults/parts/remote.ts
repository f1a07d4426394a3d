import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { renameSync } from 'node:fs';
import { type AddressInfo, createServer, type Socket } from 'node:net';
import { basename, dirname } from 'node:path';

export interface Branch {
  /** Oldest first. */
  readonly commits: readonly { readonly hash: string; readonly message: string }[];
  readonly files: readonly { readonly name: string; readonly content: string }[];
}

/** The bare repository that the cluster exports to, and the host that serves it on loopback. */
export class Remote {
  /** While it does, connections are accepted and never answered. */
  hangs = false;
  readonly unanswered: Socket[] = [];
  private readonly host = createServer({ pauseOnConnect: true }, (socket) => this.accept(socket)).unref();

  private constructor(private readonly path: string) {}

  static async serve(path: string): Promise<Remote> {
    execFileSync('git', ['init', '--quiet', '--bare', '--initial-branch=main', path]);
    const remote = new Remote(path);
    await once(remote.host.listen(0, '127.0.0.1'), 'listening');
    return remote;
  }

  get url(): string {
    return `git://127.0.0.1:${(this.host.address() as AddressInfo).port}/${basename(this.path)}`;
  }

  /** Changes with every push. */
  get tip(): string {
    return this.git('for-each-ref', '--format=%(objectname)').join();
  }

  recover(): void {
    this.hangs = false;
    for (const socket of this.unanswered.splice(0)) socket.destroy();
  }

  close(): void {
    this.recover();
    this.host.close();
  }

  takeAway(): void {
    renameSync(this.path, `${this.path}-away`);
  }

  putBack(): void {
    renameSync(`${this.path}-away`, this.path);
  }

  read(): Branch {
    if (this.git('branch', '--list', 'main').length === 0) return { commits: [], files: [] };
    return {
      commits: this.git('log', '-z', '--reverse', '--format=%H %B', 'main').map((entry) => ({
        hash: entry.split(' ', 1)[0]!,
        message: entry,
      })),
      files: this.git('ls-tree', '-z', '-r', '--name-only', 'main').map((name) => ({
        name,
        content: this.git('show', `main:${name}`).join(),
      })),
    };
  }

  private accept(socket: Socket): void {
    if (this.hangs) return void this.unanswered.push(socket);
    const serve = ['daemon', '--inetd', '--export-all', '--enable=receive-pack', '--log-destination=none'];
    spawn('git', [...serve, `--base-path=${dirname(this.path)}`], { stdio: [socket, socket, 'ignore'] });
    socket.destroy();
  }

  private git(...args: string[]): string[] {
    const output = execFileSync('git', ['--git-dir', this.path, ...args], { encoding: 'utf8', maxBuffer: 2 ** 28 });
    return output.split('\0').filter(Boolean);
  }
}
