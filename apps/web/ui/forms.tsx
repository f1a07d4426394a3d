import {
  Checkbox,
  Form as PlainForm,
  FormGroup,
  FormHelperText,
  type FormProps,
  FormSelect,
  FormSelectOption,
  TextArea,
  TextInput,
  type TextInputProps,
} from '@patternfly/react-core';
import { createContext, type ReactNode, use, useEffect, useId } from 'react';
import { useFieldError } from './field-errors.tsx';
import { withCode } from './words.tsx';

/** Inside it, fields show their values as text, with nothing that looks as if it could be edited. */
export const ReadOnly = createContext(false);

export interface FieldProps<Value> {
  label: string;
  value: Value;
  onChange: (value: Value) => void;
  help?: ReactNode;
  /** Where its value goes in the request, so that a refusal of it shows here. */
  path?: string;
  /** For long values: it has a row to itself among `tl-fields`. */
  wide?: boolean;
  required?: boolean;
  disabled?: boolean;
}

/** Gives the `value`, `onChange` and `path` of one field of an object. */
export type Bind<Fields> = <Name extends keyof Fields>(
  name: Name,
) => Pick<FieldProps<Fields[Name]>, 'value' | 'onChange' | 'path'>;

export function bindFields<Fields>(fields: Fields, onEdit: (part: Partial<Fields>) => void): Bind<Fields> {
  return (name) => ({
    value: fields[name],
    path: String(name),
    onChange: (value) => onEdit({ [name]: value } as unknown as Partial<Fields>),
  });
}

interface Control {
  id: string;
  required?: boolean;
  isDisabled?: boolean;
  validated?: 'error';
  'aria-describedby'?: string;
}

function Field(props: Omit<FieldProps<never>, 'value'> & { children: (control: Control) => ReactNode }): ReactNode {
  const { label, help, path, wide, required, disabled, children } = props;
  const id = useId();
  const error = useFieldError(path);
  useEffect(() => {
    // The button that was pressed may be a long way from the field.
    if (error) document.getElementById(id)?.focus();
  }, [error, id]);
  const describedBy = [error && `${id}-error`, help && `${id}-help`].filter(Boolean).join(' ') || undefined;
  return (
    <FormGroup label={label} fieldId={id} isRequired={required} className={wide ? 'tl-wide-field' : undefined}>
      {children({
        id,
        required,
        isDisabled: disabled,
        validated: error ? 'error' : undefined,
        'aria-describedby': describedBy,
      })}
      {error && (
        <FormHelperText id={`${id}-error`} role="alert" className="tl-field-error tl-prose tl-small">
          {withCode(error)}
        </FormHelperText>
      )}
      {help && (
        <FormHelperText id={`${id}-help`} className="tl-muted tl-small">
          {help}
        </FormHelperText>
      )}
    </FormGroup>
  );
}

function Fact({ label, help, children }: { label: string; help?: ReactNode; children: ReactNode }): ReactNode {
  return (
    <dl className="tl-fact">
      <dt>{label}</dt>
      <dd className="tl-prose">{children || 'Not set'}</dd>
      {help && <dd className="tl-muted tl-small">{help}</dd>}
    </dl>
  );
}

interface TextFieldProps extends FieldProps<string> {
  /** Any other attribute of the input, such as `type` or `placeholder`. */
  input?: Omit<TextInputProps, 'ref'>;
  suggestions?: readonly string[];
}

export function TextField({ value, input, suggestions, ...field }: TextFieldProps): ReactNode {
  if (use(ReadOnly)) return <Fact {...field}>{value || input?.placeholder}</Fact>;
  const offered = suggestions?.filter((option) => option.includes(value)).slice(0, 50);
  return (
    <Field {...field}>
      {({ required, ...control }) => (
        <>
          <TextInput
            {...control}
            isRequired={required}
            autoComplete="off"
            list={offered && `${control.id}-list`}
            {...input}
            value={value}
            onChange={(_, typed) => field.onChange(typed)}
          />
          {offered && (
            <datalist id={`${control.id}-list`}>
              {offered.map((option) => (
                <option key={option} value={option} />
              ))}
            </datalist>
          )}
        </>
      )}
    </Field>
  );
}

export function ProseField({
  value,
  code,
  rows = 3,
  ...field
}: FieldProps<string> & { code?: boolean; rows?: number }): ReactNode {
  if (use(ReadOnly)) return <Fact {...field}>{value && code ? <code>{value.trimEnd()}</code> : value}</Fact>;
  return (
    <Field {...field}>
      {({ required, ...control }) => (
        <TextArea
          {...control}
          isRequired={required}
          className={code ? 'tl-mono' : undefined}
          spellCheck={!code}
          rows={rows}
          resizeOrientation="vertical"
          value={value}
          onChange={(_, typed) => field.onChange(typed)}
        />
      )}
    </Field>
  );
}

export function CheckField({ label, help, value, disabled, onChange }: FieldProps<boolean>): ReactNode {
  const id = useId();
  if (use(ReadOnly))
    return (
      <Fact label={label} help={help}>
        {value ? 'Yes' : 'No'}
      </Fact>
    );
  return (
    <Checkbox
      id={id}
      label={label}
      description={help}
      isChecked={value}
      isDisabled={disabled}
      onChange={(_, checked) => onChange(checked)}
    />
  );
}

interface ChoiceFieldProps<Value extends string> extends FieldProps<Value> {
  /** Each value with its label, or a list of values that are their own labels. */
  options: Partial<Record<Value, string>> | readonly NoInfer<Value>[];
}

const isList: (value: object) => value is readonly string[] = Array.isArray;

export function ChoiceField<Value extends string>({ value, options, ...field }: ChoiceFieldProps<Value>): ReactNode {
  const labels: Partial<Record<string, string>> = isList(options)
    ? Object.fromEntries(options.map((it) => [it, it]))
    : options;
  if (use(ReadOnly)) return <Fact {...field}>{labels[value]}</Fact>;
  return (
    <Field {...field}>
      {({ required, ...control }) => (
        <FormSelect
          {...control}
          isRequired={required}
          value={value}
          onChange={(_, chosen) => field.onChange(chosen as Value)}
        >
          {Object.entries(labels).map(([option, words]) => (
            <FormSelectOption key={option} value={option} label={words!} />
          ))}
        </FormSelect>
      )}
    </Field>
  );
}

/** A form that never reloads the page. */
export function Form({
  onSubmit,
  ...props
}: Omit<FormProps, 'onSubmit' | 'ref'> & { onSubmit?: () => unknown }): ReactNode {
  const submit: FormProps['onSubmit'] = (event) => {
    event.preventDefault();
    // React passes a dialog's events up through its portal, to any form around it.
    event.stopPropagation();
    onSubmit?.();
  };
  return <PlainForm {...props} onSubmit={submit} />;
}
