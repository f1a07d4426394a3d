// What each route takes and answers. openapi-fetch infers a call's input, which lets a misspelt optional field pass.
import type { Client, ClientPathsWithMethod, FetchResponse, RequestBodyOption } from 'openapi-fetch';
import type { paths } from '#contracts/api'; // Written by `npm run api-types`.

export type Method = 'get' | 'post' | 'put' | 'patch' | 'delete';
export type Path<M extends Method> = ClientPathsWithMethod<Client<paths>, M>;

type DeepReadonly<T> = T extends object ? { readonly [Key in keyof T]: DeepReadonly<T[Key]> } : T;
type Operation<M extends Method, P> = NonNullable<paths[P & keyof paths][M]>;

export type Input<M extends Method, P> = DeepReadonly<
  Operation<M, P>['parameters'] & RequestBodyOption<Operation<M, P>>
>;
export type Inputs<M extends Method, P> = object extends Input<M, P> ? [input?: Input<M, P>] : [input: Input<M, P>];
export type Query<P> = DeepReadonly<NonNullable<Operation<'get', P>['parameters']['query']>>;
export type Body<M extends Method, P> = DeepReadonly<NonNullable<RequestBodyOption<Operation<M, P>>['body']>>;

export type Answer<M extends Method, P> = NonNullable<
  FetchResponse<Operation<M, P>, object, 'application/json'>['data']
>;
export type Item<P> = Answer<'get', P> extends { items: (infer Each)[] } ? Each : never;
