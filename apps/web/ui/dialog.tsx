import { Button, Modal, ModalBody, ModalFooter, ModalHeader } from '@patternfly/react-core';
import { type ReactNode, useId } from 'react';
import { FieldErrors } from './field-errors.tsx';
import { Form } from './forms.tsx';

interface DialogProps {
  title: string;
  description?: ReactNode;
  /** The words on the button that submits. */
  confirm: string;
  danger?: boolean;
  wide?: boolean;
  command: { isPending: boolean; error: Error | null; mutate: () => void };
  onClose: () => void;
  children?: ReactNode;
}

/** A form in a dialog, open for as long as it is rendered. A refusal shows inside it, so nothing typed is lost. */
export function Dialog(props: DialogProps): ReactNode {
  const { title, description, confirm, danger, wide, command, onClose, children } = props;
  const id = useId();
  return (
    <Modal isOpen variant={wide ? 'medium' : 'small'} onClose={onClose} aria-labelledby={`${id}-title`}>
      <ModalHeader title={title} labelId={`${id}-title`} />
      <ModalBody tabIndex={0}>
        <Form id={id} noValidate={false} onSubmit={() => command.isPending || command.mutate()}>
          {description && <div>{description}</div>}
          <FieldErrors error={command.error}>{children}</FieldErrors>
        </Form>
      </ModalBody>
      <ModalFooter>
        <Button type="submit" form={id} variant={danger ? 'danger' : 'primary'} isLoading={command.isPending}>
          {confirm}
        </Button>
        <Button variant="link" onClick={onClose}>
          Cancel
        </Button>
      </ModalFooter>
    </Modal>
  );
}
