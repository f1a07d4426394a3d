import { Alert, AlertActionLink, type AlertProps, Button, Spinner } from '@patternfly/react-core';
import type { ReactNode } from 'react';
import { problemOf } from '../api/client.ts';
import { remedyOf } from './problems.ts';
import { withCode } from './words.tsx';

const MAX_PROBLEMS = 20;

export function Loading(): ReactNode {
  return (
    <div className="tl-loading">
      <Spinner size="lg" aria-label="Loading" />
    </div>
  );
}

export function Empty(props: { title: string; action?: ReactNode; children?: ReactNode }): ReactNode {
  return (
    <div className="tl-empty">
      <p className="tl-empty-title">{props.title}</p>
      {props.children && <div className="tl-muted">{props.children}</div>}
      {props.action}
    </div>
  );
}

export function Notice(props: AlertProps): ReactNode {
  return <Alert isInline component="p" {...props} />;
}

/** What went wrong and what to do about it. Shows nothing when there is no error. */
export function Failure({ error, onRetry }: { error: unknown; onRetry?: () => unknown }): ReactNode {
  if (!error) return null;
  const problem = problemOf(error);
  const diagnostics = problem?.problems ?? [];
  const ours = !problem || problem.status >= 500;
  return (
    <Notice
      variant="danger"
      role="alert"
      className="tl-failure"
      title={error instanceof Error ? withCode(error.message) : 'Something went wrong.'}
      actionLinks={onRetry && ours && <AlertActionLink onClick={() => void onRetry()}>Try again</AlertActionLink>}
    >
      {diagnostics.length > 0 && (
        <ul className="tl-bullets">
          {diagnostics.slice(0, MAX_PROBLEMS).map(({ file, line, field, message, remedy }, index) => (
            <li key={index}>
              <code>{[file && (line ? `${file}:${line}` : file), field].filter(Boolean).join(' ')}</code>{' '}
              {withCode(message)} {remedy && withCode(remedy)}
            </li>
          ))}
          {diagnostics.length > MAX_PROBLEMS && <li>And {diagnostics.length - MAX_PROBLEMS} more.</li>}
        </ul>
      )}
      {problem && withCode(remedyOf(problem))}
      {ours && problem?.requestId && <p className="tl-small">Request {problem.requestId}</p>}
    </Notice>
  );
}

interface NextPage {
  hasNextPage: boolean;
  isFetchingNextPage: boolean;
  fetchNextPage: () => unknown;
}

export interface LoadedProps<Data> {
  query: { data: Data | undefined; error: Error | null; refetch: () => unknown } & Partial<NextPage>;
  /** Shown in place of an empty list. */
  empty?: ReactNode;
  children: (data: Data) => ReactNode;
}

/**
 * A query's loading, error and empty states, and a button for its next page if it has one. Data that could not be
 * refreshed stays, under the error.
 */
export function Loaded<Data>({ query, empty, children }: LoadedProps<Data>): ReactNode {
  const { data, error, refetch, hasNextPage, isFetchingNextPage, fetchNextPage } = query;
  const isEmpty = empty !== undefined && Array.isArray(data) && data.length === 0;
  return (
    <>
      <Failure error={error} onRetry={refetch} />
      {data === undefined && !error && <Loading />}
      {data !== undefined && (isEmpty ? empty : children(data))}
      {hasNextPage && (
        <div className="tl-more">
          <Button variant="link" isLoading={isFetchingNextPage} onClick={() => void fetchNextPage?.()}>
            Show more
          </Button>
        </div>
      )}
    </>
  );
}
