import type { TextInputProps } from '@patternfly/react-core';
import { type ReactNode, useEffect, useRef, useState } from 'react';
import { TextField } from './forms.tsx';
import './address-field.css';

const PAUSE_MS = 300;

interface Props {
  label: string;
  value: string | undefined;
  /** Answers `false` to refuse the text. */
  onChange: (value: string | undefined) => unknown;
  input?: Omit<TextInputProps, 'ref'>;
  suggestions?: readonly string[];
}

/** A field whose value lives in the page's URL. It shows each keystroke, and calls `onChange` at each pause. */
export function AddressField({ label, value = '', onChange, ...field }: Props): ReactNode {
  const [typed, setTyped] = useState<string>();
  const timer = useRef<number>(undefined);
  useEffect(() => () => clearTimeout(timer.current), []);

  const passOn = async (text: string): Promise<void> => {
    // Refused text stays in the field for the user to finish. Otherwise the field shows the URL's value again.
    if ((await onChange(text.trim() || undefined)) !== false) setTyped((now) => (now === text ? undefined : now));
  };
  const type = (text: string): void => {
    setTyped(text);
    clearTimeout(timer.current);
    timer.current = window.setTimeout(() => void passOn(text), PAUSE_MS);
  };
  return <TextField label={label} value={typed ?? value} onChange={type} {...field} />;
}
