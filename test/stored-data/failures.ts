import { costlyChange } from '../../bench/changes.ts';
import { INVENTORY, newCluster, pod } from '../review/fixture.ts';
import type { TestServer } from '../support/index.ts';
import { inSeconds, type Logged } from './chapters.ts';

/** What a server with too small a budget leaves in the log. It restarts the server, so nothing else may be under way. */
export async function runOutOfTime(server: TestServer, logged: Logged) {
  const restartWith = (seconds: string) => {
    server.env.TIERLINE_ANALYSIS_SECONDS = seconds;
    return server.restart();
  };
  const { admin, shopDev, blogDev, submit, merge, act, reimport } = await newCluster(server);
  const { id } = await submit(shopDev, costlyChange('shop', 5));
  await merge(blogDev, costlyChange('blog', 5), { expiresAt: inSeconds(8) });
  await act(shopDev, id, 'comment', { comment: 'This is urgent.' });

  await restartWith('0.01');
  // The emergency is declared on a stale evaluation, and lapses when the next one fails.
  await reimport([...INVENTORY, pod('shop/cache', '10.128.0.9')]);
  await admin.post(`/changes/${id}/emergency-merge`, { reason: 'An outage' });
  await logged('EmergencyLapsed');
  await logged('GrantEndFailed');

  await restartWith('300');
  await act(shopDev, id, 'evaluate');
}
