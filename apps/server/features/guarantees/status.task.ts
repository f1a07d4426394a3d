import { exampleWithin } from '#checks';
import type { GuaranteeQuery, GuaranteeStatus, Trace } from '#contracts';
import { isNamed, Refusal } from '#domain';
import { UnknownEndpoint } from '#engine';
import type { ModelView } from '../../core/access/view.ts';
import { defineRevisionTask, slice, type Sliced } from '../../core/analysis/revision-task.ts';
import { guaranteesOf, type WithTenants } from '../../core/analysis/check-results.ts';
import { guaranteeInWords } from './words.ts';

export default defineRevisionTask(
  import.meta.url,
  (viewed, query: Sliced<GuaranteeQuery & WithTenants>): GuaranteeStatus[] => {
    const found = guaranteesOf(viewed, query.tenants).filter(
      ({ name, tenant }) => name === (query.name ?? name) && tenant === (query.tenant ?? tenant),
    );
    return slice(found, query).map((result) => {
      const { guarantee } = viewed.guarantees.find((stated) => isNamed(stated, result.tenant, result.name))!;
      const own = query.tenants.find(({ name }) => name === result.tenant)?.namespaces ?? [];
      const { example } = result;
      return {
        ...result,
        guarantee,
        words: guaranteeInWords(guarantee),
        trace: result.trace && retrace(viewed.view, result.trace),
        example: example && viewed.view.reader ? exampleWithin(example, own) : example,
      };
    });
  },
);

/** A denied flow may end at an endpoint that is hidden from the caller. The caller then gets no example. */
function retrace(view: ModelView, breach: Trace): Trace | undefined {
  try {
    return view.trace(breach);
  } catch (error) {
    if (error instanceof UnknownEndpoint || error instanceof Refusal) return undefined;
    throw error;
  }
}
