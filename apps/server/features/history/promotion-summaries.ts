// Whoever reads one cluster's trail may not see the next, so the entries of a promotion name no other cluster.
import type { LoggedPromotionEvent, PromotionOrderEvent } from '#domain';
import { stagesWords, STOP_WORDS } from '#wording';

export type PromotionEvents = LoggedPromotionEvent | PromotionOrderEvent;

export const PROMOTION_SUMMARIES: {
  readonly [Type in PromotionEvents['type']]: (event: PromotionEvents & { type: Type }) => string;
} = {
  PromotionOrderSet: ({ order }) => `Set the order ${order.name}: ${stagesWords(order.stages)}`,
  PromotionOrderDeleted: ({ name }) => `Deleted the order ${name}`,
  ChangePromoted: ({ change, source }) => `Promoted change ${source.change} to this cluster, as change ${change}`,
  PromotionArrived: ({ promotion }) => `Recorded that the promotion of change ${promotion} has merged here`,
  PromotionFoundInPlace: ({ promotion }) => `Found that the promotion of change ${promotion} has nothing to edit here`,
  PromotionAdvanced: ({ promotion }) => `Brought the promotion of change ${promotion} to this cluster's turn`,
  SoakBegan: ({ promotion }) => `Saw the promotion of change ${promotion} in force, and began its soak`,
  PromotionReverted: ({ promotion, revert }) =>
    `Recorded that change ${revert} reverts the promotion of change ${promotion}`,
  PromotionStopped: ({ promotion, cause }) => `Stopped the promotion of change ${promotion}: ${STOP_WORDS[cause]}`,
  PromotionResumed: ({ promotion }) => `Resumed the promotion of change ${promotion}`,
  PromotionEnded: ({ promotion, outcome, text }) =>
    ({
      completed: `Completed the promotion of change ${promotion}`,
      cancelled: `Cancelled the promotion of change ${promotion}${text ? `: ${text}` : ''}`,
      'left-order': `Ended the promotion of change ${promotion}, because this cluster is no longer in an order`,
    })[outcome],
};
