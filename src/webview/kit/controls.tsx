import type { ComponentChildren, VNode } from 'preact';
import { useState } from 'preact/hooks';
import type { Sample, TextSource } from '../../protocol';
import { send } from '../host';
import { revealed } from './text';

interface IconProps {
  name: string;
  tone?: string;
  label?: string;
}

/** With no `label`, the words beside the icon say what it does. */
export function Icon({ name, tone = '', label }: IconProps): VNode {
  const spin = name === 'loading' ? 'codicon-modifier-spin' : '';
  const classes = `codicon codicon-${name} ${tone} ${spin}`;
  return label ? (
    <span class={classes} role="img" aria-label={label} title={label} />
  ) : (
    <span class={classes} aria-hidden="true" />
  );
}

/** A click handler that ignores the second half of a double click, which may land on any button. */
export function once(act: (event: MouseEvent) => void): (event: MouseEvent) => void {
  return (event) => {
    if (event.detail < 2) act(event);
  };
}

interface ButtonProps {
  onClick: (event: MouseEvent) => void;
  look?: 'primary' | 'secondary' | 'link' | 'icon';
  icon?: string;
  /** The whole name, where the words on the button are few or none. */
  label?: string;
  /** For its tooltip. */
  hint?: string;
  /** It stays in the tab order, so that the focus is not lost. */
  disabled?: boolean;
  children?: ComponentChildren;
}

export function Button({
  onClick,
  look = 'secondary',
  icon,
  label,
  hint,
  disabled,
  children,
}: ButtonProps): VNode {
  return (
    <button
      type="button"
      class={`button ${look}`}
      aria-label={label}
      title={hint ?? label}
      aria-disabled={disabled}
      onClick={disabled ? undefined : onClick}
    >
      {icon && <Icon name={icon} />}
      {children}
    </button>
  );
}

interface FoldProps {
  summary: ComponentChildren;
  /** Controls at the end of the row. */
  tools?: ComponentChildren;
  /** Stands under the row while it is closed. */
  preview?: ComponentChildren;
  /** Holds until the user opens or closes it. */
  openAtFirst?: boolean;
  onToggle?: (open: boolean) => void;
  children: ComponentChildren;
}

/** A row that opens. What is inside is not drawn, or fetched, while it is closed. */
export function Fold({
  summary,
  tools,
  preview,
  openAtFirst = false,
  onToggle,
  children,
}: FoldProps): VNode {
  const [chosen, choose] = useState<boolean>();
  const open = chosen ?? openAtFirst;
  const toggle = (): void => {
    choose(!open);
    onToggle?.(!open);
  };
  return (
    <div class="fold">
      <div class="row">
        <button type="button" class="row-main" aria-expanded={open} onClick={toggle}>
          <Icon name={open ? 'chevron-down' : 'chevron-right'} tone="muted" />
          {summary}
        </button>
        {tools}
      </div>
      {open && <div class="fold-body">{children}</div>}
      {!open && preview && <div class="fold-body preview">{preview}</div>}
    </div>
  );
}

export function FileLink({ path, line }: { path: string; line?: number }): VNode {
  return (
    <Button look="link" onClick={() => send({ type: 'open-file', path, line })}>
      {revealed(path)}
      {line === undefined ? '' : `:${line}`}
    </Button>
  );
}

interface OpenTextProps {
  source: TextSource;
  children: ComponentChildren;
}

export function OpenText({ source, children }: OpenTextProps): VNode {
  return (
    <p>
      <Button look="link" onClick={() => send({ type: 'open-text', source })}>
        {children}
      </Button>
    </p>
  );
}

/** Says how much of a list is not drawn. */
export function More({ of: { items, total } }: { of: Sample<unknown> }): VNode | null {
  if (total <= items.length) return null;
  return <p class="muted">and {(total - items.length).toLocaleString('en')} more</p>;
}
