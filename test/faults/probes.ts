import type { ServerProcess } from '../../bench/server/process.ts';
import type { Ledger } from './ledger.ts';

/** Notes each process whose `/readyz` says otherwise, or whose `/healthz` asks for a restart, which would not help. */
export async function requireReadiness(
  processes: readonly ServerProcess[],
  ready: boolean,
  when: string,
  ledger: Ledger,
): Promise<void> {
  const expected = { '/readyz': ready ? 200 : 503, '/healthz': 200 };
  const asked = processes.flatMap(({ role, url }) =>
    Object.entries(url ? expected : {}).map(async ([path, status]) => {
      // Another fault may kill the process meanwhile.
      const answer = await fetch(url + path)
        .then(async (response) => ({ status: response.status, text: await response.text() }))
        .catch(() => undefined);
      if (answer && answer.status !== status) ledger.untrueProbes.push(`${path} of a ${role} ${when}: ${answer.text}`);
    }),
  );
  await Promise.all(asked);
}
