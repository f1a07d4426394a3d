// The API's refusals, as the dashboard tells them.
import type { Problem } from '../api/client.ts';

/** The API's remedies name commands. These say where the same is done here, and which field of a form is at fault. */
const IN_THE_DASHBOARD: Readonly<Record<string, { remedy: string; field?: string }>> = {
  'already-started': { remedy: 'Import without adopting, and propose the policies in the editor.' },
  'change-blocked': { remedy: 'Its findings say why. Have it revised, or the findings waived.' },
  'cluster-exists': { remedy: 'Choose another name.', field: 'name' },
  'empty-inventory': { remedy: 'Choose the whole cluster at once. Policies alone are proposed in the editor.' },
  'member-by-group': { remedy: 'Take them out of the group, or remove the user under Users.', field: 'members' },
  'namespace-taken': { remedy: 'Edit that tenant first, and take the namespace away.', field: 'namespaces' },
  'no-drift': { remedy: 'The Drift page lists what differs now.' },
  'no-live-picture': { remedy: 'An admin can start the agent, as the Drift page describes.' },
  'not-managed': { remedy: 'Change it there, choose another name, or have an admin take it over on the tier board.' },
  'still-evaluating': { remedy: 'Try again in a moment.' },
  'tenant-exists': { remedy: 'Choose another name.', field: 'name' },
  'token-already-issued': { remedy: 'If it never reached you, revoke it under Settings and create another.' },
  'unknown-tenant': { remedy: 'Settings lists the tenants.', field: 'tenants' },
  'unknown-user': { remedy: 'Check the name, or issue them a token first.', field: 'members' },
};

export function remedyOf({ code, remedy }: Problem): string {
  const sentences = remedy.split(/(?<=\.) /);
  return IN_THE_DASHBOARD[code]?.remedy ?? sentences.filter((it) => !it.includes('`tierline ')).join(' ');
}

/** What is wrong with one field of a request. */
export interface FieldError {
  readonly field: string;
  readonly message: string;
}

/** A form's own objection to what was typed. */
export class InvalidField extends Error implements FieldError {
  constructor(
    readonly field: string,
    message: string,
  ) {
    super(message);
  }
}

/** Blames the field for whatever `read` throws. */
export function readField<Value>(field: string, read: () => Value): Value {
  try {
    return read();
  } catch (error) {
    throw new InvalidField(field, (error as Error).message);
  }
}

/** Empty unless the refusal is wholly about fields. */
export function fieldErrorsOf(problem: Problem): FieldError[] {
  const blamed = IN_THE_DASHBOARD[problem.code]?.field;
  if (blamed) return [{ field: blamed, message: `${problem.detail} ${remedyOf(problem)}` }];
  const all = problem.problems ?? [];
  const errors = all.flatMap(({ file, field, message }) => (field && !file ? { field, message } : []));
  return errors.length === all.length ? errors : [];
}

/** Whether a form's field, such as `key`, is the place in a request, such as `checks.labels[1].key`, or holds it. */
export function isAt(path: string, { field }: FieldError): boolean {
  // An edit of a list is sent as what to add and remove.
  const steps = field.replaceAll(/\[\d+\]/g, '').replace(/^(?:add|remove)(?=[A-Z])/, '');
  return `.${steps}.`.toLowerCase().includes(`.${path}.`.toLowerCase());
}
