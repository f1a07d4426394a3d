import { Link, useNavigate, useSearch } from '@tanstack/react-router';
import type { ReactNode } from 'react';
import { usePages } from '../../api/queries.ts';
import { Choices } from '../../ui/choices.tsx';
import { FindField } from '../../ui/find-field.tsx';
import { PromotionActions, PromotionLabel, PromotionSteps } from '../../ui/promotion.tsx';
import { Empty } from '../../ui/states.tsx';
import { QueryTable } from '../../ui/table.tsx';
import { withCode } from '../../ui/words.tsx';

const SHOWN = { all: 'All', 'under-way': 'Under way', stopped: 'Stopped', completed: 'Completed' } as const;

export function Promotions(): ReactNode {
  const { status, search } = useSearch({ from: '/shell/clusters/$cluster/fleet' });
  const navigate = useNavigate({ from: '/clusters/$cluster/fleet' });
  const set = (part: object): Promise<void> => navigate({ search: (old) => ({ ...old, ...part }), replace: true });
  const promotions = usePages('/promotions', { query: { status, search, limit: 30 } });
  return (
    <div className="tl-panel">
      <div className="tl-panel-head">
        <Choices
          label="Which changes"
          options={SHOWN}
          value={status ?? 'all'}
          onChange={(chosen) => set({ status: chosen === 'all' ? undefined : chosen })}
        />
        <FindField placeholder="Title or namespace" value={search} onChange={(typed) => set({ search: typed })} />
      </div>
      <div className="tl-panel-flush">
        <QueryTable
          label="Promotions"
          query={promotions}
          keyOf={({ change }) => change}
          empty={
            status || search ? (
              <Empty title="No change matches" />
            ) : (
              <Empty title="No change has gone to another cluster">
                Promote a merged change from its page, or put the clusters in an order.
              </Empty>
            )
          }
          columns={{
            Change: ({ change, title, detail }) => (
              <>
                <Link to="/changes/$id" params={{ id: String(change) }}>
                  {title}
                </Link>
                {detail && <p className="tl-muted tl-small">{withCode(detail)}</p>}
              </>
            ),
            Status: (promotion) => promotion.status && <PromotionLabel value={promotion.status} compact />,
            Clusters: ({ steps }) => <PromotionSteps steps={steps} />,
          }}
          actions={(promotion) => <PromotionActions promotion={promotion} />}
        />
      </div>
    </div>
  );
}
