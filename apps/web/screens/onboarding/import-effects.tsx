import type { ReactNode } from 'react';
import { moveInWords, ownerWords } from '#wording';
import type { Schemas } from '../../api/client.ts';
import { Notice } from '../../ui/states.tsx';
import { Stepwise } from '../../ui/stepwise.tsx';
import { counted, withCode } from '../../ui/words.tsx';

type Outcome = Schemas['FilesImported'];

const NAMES_SHOWN = 10;

export function removesSomething({ removed, moves = [] }: Outcome): boolean {
  return Object.values(removed ?? {}).some((names) => names.length > 0) || moves.some(({ from }) => from);
}

/** Whether an import takes something away, or does not take all that it was given. */
function hasLosses(outcome: Outcome): boolean {
  const { leftOut, othersPolicies = [], conflicts = [] } = outcome;
  return leftOut.length + othersPolicies.length + conflicts.length > 0 || removesSomething(outcome);
}

/** What an import removes and leaves out. It reads the same before and after. */
export function ImportEffects({ outcome }: { outcome: Outcome }): ReactNode {
  const { removed, leftOut, othersPolicies, lapsedGuarantees = [] } = outcome;
  const leftFor = (cause: Outcome['leftOut'][number]['cause']): string[] =>
    leftOut.filter((it) => it.cause === cause).map(({ policy }) => policy);
  const lapsed = lapsedGuarantees.map(({ name, tenant }) => (tenant ? `${name} (team ${tenant})` : name));
  return (
    <>
      <Names names={removed?.namespaces} noun="namespace" fate="removed" />
      <Names names={removed?.workloads} noun="workload" fate="removed" />
      <Names names={removed?.nodes} noun="node" fate="removed" />
      <Names names={removed?.policies} noun="policy" plural="policies" fate="removed, also from the export" />
      <Names
        names={outcome.heldBack}
        noun="policy"
        plural="policies"
        fate="out of the export, and so pruned, until the namespace is back"
      />
      <Names names={outcome.moves?.map(moveInWords)} noun="namespace" fate="with a new owner" />
      <Names
        names={outcome.conflicts?.map(({ namespace }) => namespace)}
        noun="namespace"
        fate="in conflict, and so no tenant’s"
      />
      <Names names={lapsed} noun="guarantee" fate="out of force until the namespace is back" />
      <Names
        names={othersPolicies?.map(({ policy, owner }) => `${policy} of ${ownerWords(owner)}`)}
        noun="policy"
        plural="policies"
        fate="left to another owner: modelled, but not exported"
      />
      <Names names={leftFor('invalid')} noun="policy" plural="policies" fate="left out as invalid" />
      <Names
        names={leftFor('not-adopted')}
        noun="policy"
        plural="policies"
        fate="left out, since only adoption or a change brings policies in"
      />
    </>
  );
}

function Names({
  names = [],
  noun,
  plural,
  fate,
}: {
  names?: string[];
  noun: string;
  plural?: string;
  fate: string;
}): ReactNode {
  if (names.length === 0) return null;
  return (
    <div>
      <strong>
        {counted(names.length, noun, plural)} {fate}
      </strong>
      <Stepwise items={names} first={NAMES_SHOWN} find={{ of: `among those ${fate}`, textOf: String }}>
        {(shown) => <p className="tl-prose">{shown.join(', ')}</p>}
      </Stepwise>
    </div>
  );
}

export function ImportOutcome({ outcome }: { outcome?: Outcome }): ReactNode {
  if (!outcome) return null;
  const { changed, revision, warnings } = outcome;
  return (
    <Notice
      role="status"
      variant={warnings.length > 0 || hasLosses(outcome) ? 'warning' : 'success'}
      title={changed ? `Imported as revision ${revision}` : 'The inventory is already as these files say'}
    >
      <ImportEffects outcome={outcome} />
      {warnings.map((warning, index) => (
        <p key={index}>{withCode(warning)}</p>
      ))}
    </Notice>
  );
}
