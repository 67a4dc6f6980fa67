import { Tabs as Primitive } from 'radix-ui';
import type { ReactNode } from 'react';
import { classes } from './classes';
import type { Controlled } from './fields';

export interface Tab<Value extends string> {
  value: Value;
  label: string;
  badge?: ReactNode;
  /** Mounted only while the tab is chosen. */
  content: ReactNode;
}

interface TabsProps<Value extends string> extends Controlled<Value> {
  label: string;
  tabs: readonly Tab<NoInfer<Value>>[];
  /** For tabs that end a `Screen`: they stay in sight while their content scrolls. */
  pinned?: boolean;
}

export function Tabs<Value extends string>({ label, tabs, pinned, value, onChange }: TabsProps<Value>): ReactNode {
  return (
    <Primitive.Root
      className={classes('tabs', pinned && 'pinned')}
      value={value}
      onValueChange={(next) => onChange(next as Value)}
    >
      <Primitive.List className="tab-list" aria-label={label}>
        {tabs.map((tab) => (
          <Primitive.Trigger key={tab.value} className="tab" value={tab.value}>
            {tab.label}
            {tab.badge}
          </Primitive.Trigger>
        ))}
      </Primitive.List>
      {tabs.map((tab) => (
        <Primitive.Content key={tab.value} className="tab-panel" value={tab.value}>
          {tab.content}
        </Primitive.Content>
      ))}
    </Primitive.Root>
  );
}
